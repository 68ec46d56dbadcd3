from typing import Any

from bertkit.cli import options as o
from bertkit.cli.output import show, show_json


@o.sharing(*o.READING, "quiet")
def tokenize(
    model: o.ModelName,
    data: o.Input = None,
    text: o.Text = None,
    pair: o.Pair = None,
    json: o.Json = False,
    **options: Any,
) -> None:
    """Show the pieces, ids and offsets of each text."""
    from bertkit.api.tokens import tokenize_with

    for tokens in tokenize_with(model, o.chosen_input(data, text), pair=pair, **options):
        if json:
            show_json(tokens)
            continue
        for piece, piece_id, (start, end) in zip(tokens.pieces, tokens.ids, tokens.offsets, strict=True):
            show(f"{piece_id:>7}  {f'{start}-{end}' if end else '':<9} {piece}")
        show("")
