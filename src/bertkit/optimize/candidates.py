"""The measured shortcuts, and which of them are worth showing and confirming."""

from collections.abc import Sequence
from dataclasses import dataclass

from bertkit.checkpoint.shortcuts import Shortcuts
from bertkit.tasks.classify import RARE

LEAST_GAIN = 1.05  # less is within the noise of timing
_CONFIRMATIONS = 3


@dataclass
class Candidate:
    shortcuts: Shortcuts
    speed: float  # as a multiple of the full model's
    drop: float
    error: float
    rare_drop: float = 0

    def is_within(self, max_drop: float) -> bool:
        """Accuracy alone would let a label that one row in 200 has be lost altogether."""
        return self.speed >= LEAST_GAIN and self.drop <= max_drop and self.rare_drop <= RARE * max_drop

    def __str__(self) -> str:
        exits = f"exits at {self.shortcuts.confidence:g}" if self.shortcuts.confidence else "no exit taken"
        kind, lexicon = "int8" if self.shortcuts.int8 else "float", "lexicon" if self.shortcuts.lexicon else ""
        rare = f", and {self.rare_drop:.0f}% of rare labels" if self.rare_drop else ""
        return (
            f"{kind:<5}  {lexicon:<7}  {exits:<14}  {self.speed:5.2f}x  loses {self.drop:5.2f} ± {self.error:.2f}{rare}"
        )


def unbeaten(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that no faster one is as safe as, slowest first."""
    kept: list[Candidate] = []
    for own in sorted(candidates, key=lambda own: -own.speed):
        if all(own.drop + own.error < other.drop + other.error or own.rare_drop < other.rare_drop for other in kept):
            kept.insert(0, own)
    return kept


def shortlist(candidates: Sequence[Candidate], max_drop: float) -> list[Candidate]:
    """The fastest with a standard error to spare, since one that just passes has likely been lucky; then the safest."""
    within = [own for own in candidates if own.is_within(max_drop)]
    within.sort(key=lambda own: -own.speed)
    fastest = [own for own in within if own.drop + own.error <= max_drop][:_CONFIRMATIONS]
    safest = sorted(within, key=lambda own: own.drop + own.error)[:1]
    return fastest + [own for own in safest if own not in fastest]
