from typing import Annotated, Any

from typer import Argument, Exit

import bertkit
from bertkit.cli import options as o
from bertkit.cli.output import excerpt, show, show_json
from bertkit.progress import plural

_MOST_SHOWN = 8


@o.sharing(*o.LABELLED, *o.RUNNING)
def compare(
    old: Annotated[str, Argument(metavar="OLD", help="The model in use.")],
    new: Annotated[str, Argument(metavar="NEW", help="The model that may replace it.")],
    data: o.Data,
    json: o.Json = False,
    **options: Any,
) -> None:
    """Tell whether a new classifier is better.

    The exit status is 1 when it is significantly worse.
    """
    result = bertkit.compare(old, new, data, **options)
    if json:
        show_json(result)
    else:
        _show(result)
    raise Exit(int(result.verdict == "worse"))


def _show(result: Any) -> None:
    low, high = (100 * edge for edge in result.interval)
    old, new = result.old["accuracy"], result.new["accuracy"]
    show(f"Accuracy on {plural(result.rows, 'row')}: {old:.1%} before, {new:.1%} now.")
    show(
        f"Difference: {100 * result.difference:+.1f} points (95% interval {low:+.1f} to {high:+.1f}): {result.verdict}."
    )
    if result.worse_classes:
        show(f"\n{plural(len(result.worse_classes), 'label')} got worse:")
    for label in result.worse_classes[:_MOST_SHOWN]:
        show(f"  {label['label']}: {label['old']:.0%} -> {label['new']:.0%} of {plural(label['rows'], 'row')}")
    if result.changed:
        show(f"\n{plural(len(result.changed), 'row')} changed (--json lists them all):")
    for change in result.changed[:_MOST_SHOWN]:
        show(f"  row {change.row}: {change.old} -> {change.new}, truly {change.label}: {excerpt(change.text)}")
