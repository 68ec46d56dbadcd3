"""Whether one model is better than another on the same rows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np


def paired_difference(old_right: np.ndarray, new_right: np.ndarray) -> tuple[float, float, float]:
    """The gain in accuracy, and its 95% interval (Agresti and Min, 2005). Only rows that differ tell."""
    gained, lost = (new_right & ~old_right).sum(), (old_right & ~new_right).sum()
    rows = len(old_right) + 2
    centre = (gained - lost) / rows
    margin = 1.96 * np.sqrt(gained + lost + 1 - (gained - lost) ** 2 / rows) / rows
    return (float((gained - lost) / len(old_right)), float(max(centre - margin, -1)), float(min(centre + margin, 1)))


def worse_classes(labels: Sequence[str], old_right: np.ndarray, new_right: np.ndarray) -> list[dict[str, Any]]:
    """The labels whose rows the new model gets right less often, the greatest loss first."""
    rows = Counter(labels)
    old, new = (Counter(np.array(labels)[right].tolist()) for right in (old_right, new_right))
    worse = sorted((label for label in rows if new[label] < old[label]), key=lambda label: new[label] - old[label])
    return [
        {"label": name, "rows": rows[name], "old": old[name] / rows[name], "new": new[name] / rows[name]}
        for name in worse
    ]
