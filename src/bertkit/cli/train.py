import bertkit
from bertkit.cli import options as o
from bertkit.cli.output import show, show_json, show_metrics
from bertkit.settings import DEFAULT_MODEL, SECONDS_BETWEEN_SAVES


def train(
    data: o.Data,
    out: o.Out,
    model: o.BaseModel = DEFAULT_MODEL,
    task: o.Task = None,
    valid: o.Valid = None,
    layers: o.LayerCount = None,
    epochs: o.Epochs = None,
    lr: o.Lr = None,
    batch_size: o.BatchSize = None,
    max_length: o.MaxLength = None,
    seed: o.Seed = 0,
    resume: o.Resume = False,
    overwrite: o.Overwrite = False,
    save_every: o.SaveEvery = SECONDS_BETWEEN_SAVES,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    choice_column: o.ChoiceColumn = None,
    group_column: o.GroupColumn = None,
    join: o.Join = False,
    encoding: o.Encoding = None,
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    threads: o.Threads = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Fine-tune a model on labelled text.

    What you leave out is chosen for your data and machine, and printed before training starts.
    """
    trained = bertkit.train(**o.passed_on(locals()) | {"layers": o.parse_layers(layers)})
    show_summary(trained, json)


def show_summary(model: "bertkit.Model", json: bool) -> None:
    summary = model.summary
    assert summary is not None
    if json:
        show_json(summary)
        return
    show(
        f"Saved {model.checkpoint.name} after {summary.seconds:,.0f} s."
        + " On the validation rows:" * bool(summary.metrics)
    )
    show_metrics(summary.metrics)
