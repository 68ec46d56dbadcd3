"""The measured shortcuts, and which of them are worth showing and confirming."""

from collections.abc import Sequence
from dataclasses import dataclass

from bertkit.checkpoint.shortcuts import Shortcuts

LEAST_GAIN = 1.05  # less is within the noise of timing
_CONFIRMATIONS = 3


@dataclass
class Candidate:
    shortcuts: Shortcuts
    speed: float  # as a multiple of the full model's
    drop: float
    error: float

    def __str__(self) -> str:
        exits = f"exits at {self.shortcuts.confidence:g}" if self.shortcuts.confidence else "no exit taken"
        kind, lexicon = "int8" if self.shortcuts.int8 else "float", "lexicon" if self.shortcuts.lexicon else ""
        return f"{kind:<5}  {lexicon:<7}  {exits:<14}  {self.speed:5.2f}x  loses {self.drop:5.2f} ± {self.error:.2f}"


def unbeaten(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that no faster one is as safe as, slowest first."""
    kept: list[Candidate] = []
    for own in sorted(candidates, key=lambda own: -own.speed):
        if not kept or own.drop + own.error < kept[0].drop + kept[0].error:
            kept.insert(0, own)
    return kept


def shortlist(candidates: Sequence[Candidate], max_drop: float) -> list[Candidate]:
    """The fastest with a standard error to spare, since one that just passes has likely been lucky; then the safest."""
    within = [own for own in candidates if own.drop <= max_drop and own.speed >= LEAST_GAIN]
    within.sort(key=lambda own: -own.speed)
    fastest = [own for own in within if own.drop + own.error <= max_drop][:_CONFIRMATIONS]
    safest = sorted(within, key=lambda own: own.drop + own.error)[:1]
    return fastest + [own for own in safest if own not in fastest]
