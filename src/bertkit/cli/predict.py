from pathlib import Path
from typing import Annotated

from typer import Option

import bertkit
from bertkit.cli import options as o
from bertkit.cli.output import excerpt, show, show_json
from bertkit.progress import note


def predict(
    model: o.ModelName,
    data: o.Input = None,
    text: o.Text = None,
    pair: o.Pair = None,
    choice: o.Choice = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Write the input's columns and the results: csv, tsv, jsonl, parquet, xlsx."
        ),
    ] = None,
    max_length: o.MaxLength = None,
    text_column: o.TextColumn = None,
    choice_column: o.ChoiceColumn = None,
    encoding: o.Encoding = None,
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    threads: o.Threads = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Give one result for each text, in order."""
    source = o.chosen_input(data, text, choice)
    loaded = bertkit.load(
        model, max_length=max_length, device=device, precision=precision, threads=threads, quiet=quiet
    )
    results = loaded.stream(
        source, pair=pair, text_column=text_column, choice_column=choice_column, encoding=encoding
    )
    if out is not None:
        results.write(out, show_json if json else lambda _: None)
        if not quiet:
            note(f"Wrote {out}.")
        return
    for example, prediction in results.with_examples():
        if json:
            show_json(prediction)
        else:
            show(f"{prediction.error or prediction.headline}\t{excerpt(example.texts[0])}")
