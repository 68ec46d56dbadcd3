import bertkit
from bertkit.cli import options as o
from bertkit.cli.output import show, show_json, show_metrics
from bertkit.progress import plural


def evaluate(
    model: o.ModelName,
    data: o.Data,
    max_length: o.MaxLength = None,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    choice_column: o.ChoiceColumn = None,
    encoding: o.Encoding = None,
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    threads: o.Threads = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Measure a model on labelled text."""
    loaded = bertkit.load(
        model, max_length=max_length, device=device, precision=precision, threads=threads, quiet=quiet
    )
    result = loaded.evaluate(
        data,
        text_column=text_column,
        label_column=label_column,
        choice_column=choice_column,
        encoding=encoding,
    )
    if json:
        show_json(result)
        return
    show(
        plural(result.rows, "row")
        + f" ({result.skipped:,} more had a blank text or label)" * bool(result.skipped)
    )
    show_metrics(result.metrics)
