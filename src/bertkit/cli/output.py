"""Results, as JSON lines or for people to read."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bertkit.progress import note, printable
from bertkit.records import TrainingSummary

_EXCERPT_LENGTH = 80


def show(line: str) -> None:
    if _speaks():
        print(printable(line))


def show_json(record: Mapping[str, Any]) -> None:
    if _speaks():
        # Escaped, since some readers of JSON lines also break lines at these.
        print(json.dumps(record, ensure_ascii=False).translate({0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}))


def show_metrics(metrics: Mapping[str, float]) -> None:
    width = max(map(len, metrics), default=0)
    for name, value in metrics.items():
        show(f"  {name:<{width}}  {value:.4f}")


def show_summary(summary: TrainingSummary, out: Path, json: bool) -> None:
    if json:
        show_json(summary)
    else:
        show(f"Saved {out} after {summary.seconds:,.0f} s." + " On the validation rows:" * bool(summary.metrics))
        show_metrics(summary.metrics)


def wrote(path: Path | None, quiet: bool) -> None:
    if path is not None and not quiet and _speaks():
        note(f"Wrote {path}.")


def excerpt(text: str) -> str:
    line = " ".join(text[: 4 * _EXCERPT_LENGTH].split())
    return line if len(line) <= _EXCERPT_LENGTH else line[: _EXCERPT_LENGTH - 1] + "…"


def _speaks() -> bool:
    """Under torchrun, one process prints for all."""
    return "TORCHELASTIC_RUN_ID" not in os.environ or os.environ.get("RANK") == "0"
