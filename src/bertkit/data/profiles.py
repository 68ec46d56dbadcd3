"""What a column's values look like."""

import random
import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from bertkit.data.cells import cell_number, cell_text, folded
from bertkit.data.table import SAMPLE_ROWS, Row, Table

_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,3}|(?<!\S)[^\w\s]*[^\W\d_]\S*")  # some scripts have no spaces


@dataclass(frozen=True)
class Profile:
    is_words: bool  # mostly letters
    is_prose: bool
    is_numbers: bool
    is_counter: bool
    is_scores: bool
    is_codes: bool  # letters and digits together, as in `ab12`
    is_classes: bool
    is_mostly_blank: bool


def profile(rows: list[Row], column: str) -> Profile:
    values = [text for row in rows if (text := folded(cell_text(row.cells[column])[:200]))]
    numbers = [number for value in values if (number := cell_number(value)) is not None]
    is_numbers = len(numbers) > 0.9 * len(values)
    distinct = set(values)
    letters = sum(character.isalpha() for value in distinct for character in value)
    is_words = letters > 0.45 * sum(map(len, distinct))
    words = fmean([len(_WORD.findall(value)) for value in distinct] or [0])
    is_rising = len(numbers) > 2 and all(a < b and a.is_integer() for a, b in pairwise(numbers))
    return Profile(
        is_words=is_words,
        is_prose=is_words and words >= (2.5 if len(distinct) > len(values) / 2 else 5),
        is_numbers=is_numbers,
        is_counter=is_numbers and is_rising,
        is_scores=is_numbers and not all(number.is_integer() for number in numbers),
        is_codes=not is_numbers and all(re.search(r"\d", value) for value in distinct),
        is_classes=1 < len(distinct) <= max(len(values) / 2, min(len(values) - 1, 5)),
        is_mostly_blank=len(values) <= len(rows) / 2,
    )


def spread_sample(table: Table) -> list[Row]:
    """Rows from all over the table, in order: the first rows of a sorted file show a single class."""
    if len(table.sample) < SAMPLE_ROWS:
        return table.sample
    chance, kept = random.Random(0), list(table.sample)
    for seen, row in enumerate(table):
        if seen >= SAMPLE_ROWS and (slot := int(chance.random() * (seen + 1))) < SAMPLE_ROWS:
            kept[slot] = row
    return sorted(kept, key=lambda row: row.number)
