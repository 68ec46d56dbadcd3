from typing import Annotated, Any

from typer import Option

from bertkit.cli import options as o
from bertkit.cli.output import show, show_json


@o.sharing(*o.READING, *o.RUNNING)
def fill(
    model: o.ModelName,
    data: o.Input = None,
    text: o.Text = None,
    pair: o.Pair = None,
    top_k: Annotated[int, Option(help="Candidates for each mask.")] = 5,
    json: o.Json = False,
    **options: Any,
) -> None:
    """Suggest words for each [MASK].

    With --pair, also give the probability that the second text follows the first.
    """
    source = o.chosen_input(data, text)
    for filling in o.load(model, options).fill(source, pair=pair, top_k=top_k, **options):
        if json:
            show_json(filling)
        else:
            show(filling.error or filling.headline)
