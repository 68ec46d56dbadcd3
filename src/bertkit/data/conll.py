"""CoNLL columns: a word a line, its tag last, and a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from bertkit.data.files import DataFile
from bertkit.data.table import Row, Table
from bertkit.errors import InputError

_ENTITY_TAG = re.compile(r"O|[BIESLU]-\S+")
_FIELD = re.compile(r"[^ \t\n]+")  # other white space can be a word
_SUFFIXES = (".conll", ".iob", ".iob2", ".bio")
_HEADERS = {"tag", "label", "ner", "ner_tag", "pos"}


def holds_conll(file: DataFile) -> bool:
    if file.suffix in _SUFFIXES:
        return True
    if file.suffix == ".csv":
        return False
    with file.text() as text:
        start = text.read(20_000).strip().split("\n")
    lines = [_FIELD.findall(line) for line in start[: -1 if len(start) > 100 else None] if not _is_note(line)]
    words = [fields for fields in lines if fields]
    if len(words) < 2:
        return False
    width, count = Counter(map(len, words)).most_common(1)[0]
    if width < 2 or count < 0.95 * len(words):
        return False
    tags = [fields[-1] for fields in words]
    if sum(bool(_ENTITY_TAG.fullmatch(tag)) for tag in tags) >= 0.9 * len(tags) - 1 and any("-" in tag for tag in tags):
        return True
    # Plain tags: only the breaks between sentences tell this from a table of one-word texts.
    breaks = sum(not is_words for is_words, _ in groupby(lines, bool))
    return len(words) / 50 < breaks < len(words) / 2 and all(tag.isupper() or not tag.isalpha() for tag in tags[1:])


def read_conll(file: DataFile) -> Table:
    def rows() -> Iterator[Row]:
        with file.text() as text:
            lines = ((number, _FIELD.findall(line)) for number, line in enumerate(text, 1) if not _is_note(line))
            for is_sentence, group in groupby(lines, lambda line: bool(line[1])):
                sentence = [line for line in group if is_sentence and not _is_header(*line)]
                for number, fields in sentence:
                    if len(fields) < 2:
                        raise InputError(f"{file.name}, line {number}: '{fields[0]}' needs a word and a tag.")
                if sentence:
                    tokens, tags = ([fields[column] for _, fields in sentence] for column in (0, -1))
                    yield Row(sentence[0][0], {"tokens": tokens, "tags": tags})

    return Table(file.name, ["tokens", "tags"], rows, path=file.path)


def _is_note(line: str) -> bool:
    return line.startswith("-DOCSTART-") or (line.startswith("# ") and " = " in line)


def _is_header(number: int, fields: list[str]) -> bool:
    return number == 1 and fields[-1].casefold() in _HEADERS and fields[0].casefold() in ("word", "token")
