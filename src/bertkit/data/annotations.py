"""Entities as tools and people write them: tags for each word, character spans, or inline markup."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bertkit.data.cells import cell_text, excerpt
from bertkit.data.structured import structured_cell
from bertkit.data.table import Row, Table

_MARKUP = re.compile(r"\[([^\[\]\n]+)\]\(([\w -]{1,40})\)")
_WORD_COLUMNS = ("tokens", "words")
_TAG_COLUMNS = ("ner_tags", "tags", "labels", "ner", "label", "pos_tags", "upos")
_SPAN_COLUMNS = ("entities", "spans", "label", "labels", "annotations", "ner")


class Mention(NamedTuple):
    start: int
    end: int
    label: str


class Annotated(NamedTuple):
    text: str
    mentions: tuple[Mention, ...] | None
    words: list[tuple[int, int]] | None = None


class Format(NamedTuple):
    text_column: str
    label_column: str | None
    read: Callable[[Row], Annotated]


def word_format(table: Table, label: str | None, labelled: bool) -> Format | None:
    """A list of words, and a list of their tags."""
    words = _first_column(table, _WORD_COLUMNS, lambda cell: isinstance(cell, list))
    tags = (label or _first_column(table, _TAG_COLUMNS, lambda cell: isinstance(cell, list))) if labelled else None
    if words is None or (labelled and tags is None):
        return None
    # Where `O` occurs, plain tags mark entities, and neighbours join. Parts of speech stay apart.
    joins = bool(tags) and any("O" in (structured_cell(row.cells[tags or ""]) or ()) for row in table.sample)

    def read(row: Row) -> Annotated:
        tokens = [cell_text(token) for token in structured_cell(row.cells[words]) or ()]
        spans, end = [], -1
        for token in tokens:
            spans.append((end + 1, end := end + 1 + len(token)))
        given = structured_cell(row.cells[tags]) if tags else None
        if not given:
            return Annotated(" ".join(tokens), None, spans)
        if len(given) != len(tokens):
            raise ValueError(f"there are {len(tokens)} words but {len(given)} tags.")
        if not all(isinstance(tag, str) for tag in given):
            raise ValueError("the tags are numbers. Replace them with their names, such as B-PER.")
        mentions = [Mention(spans[first][0], spans[last][1], kind) for first, last, kind in tag_runs(given, joins)]
        return Annotated(" ".join(tokens), tuple(mentions), spans)

    return Format(words, tags, read)


def split_tag(tag: str) -> tuple[str, str]:
    """`B-PER` is ("B", "PER"), a plain `PER` is ("", "PER"), and `O` is ("O", "")."""
    if tag == "O":
        return "O", ""
    if len(tag) > 2 and tag[0] in "BIESLU" and tag[1] in "-_":
        return {"L": "E", "U": "S"}.get(tag[0], tag[0]), tag[2:]
    return "", tag


def tag_runs(tags: Iterable[str], joins_plain_tags: bool = True) -> list[tuple[int, int, str]]:
    """The first word, last word and label of each entity, in IOB1, IOB2, BIOES or plain tags.

    `I-A I-A B-A O E-B` gives (0, 1, A), (2, 2, A) and (4, 4, B).
    """
    runs: list[tuple[int, int, str]] = []
    open_label = None
    for index, (prefix, label) in enumerate(map(split_tag, tags)):
        if label == open_label and (prefix in ("I", "E") or (not prefix and joins_plain_tags)):
            runs[-1] = (runs[-1][0], index, label)
        elif prefix != "O":
            runs.append((index, index, label))
        open_label = None if prefix in ("O", "E", "S") else label
    return runs


def span_column(table: Table) -> str | None:
    return _first_column(table, _SPAN_COLUMNS, lambda cell: bool(_span_items(cell)))


def nested_text_column(table: Table) -> str | None:
    """Label Studio keeps the text inside `data`."""
    return _first_column(table, ["data"], lambda cell: isinstance(cell, Mapping) and "text" in cell)


def span_format(text_column: str, spans: str | None) -> Format:
    """A text and its entities' offsets, as doccano, Label Studio and spaCy export them."""

    def read(row: Row) -> Annotated:
        cell = row.cells[text_column]
        text = cell_text(cell.get("text") if isinstance(cell, Mapping) else cell)
        given = structured_cell(row.cells[spans]) if spans else None
        if given is None or given == "":
            return Annotated(text, None)
        if (items := _span_items(given)) is None:
            raise ValueError(f'{excerpt(given)} is not a list of spans, such as [[0, 4, "ORG"]].')
        return Annotated(text, tuple(sorted(_mention(text, item) for item in items)))

    return Format(text_column, spans, read)


def has_markup(table: Table, column: str) -> bool:
    return sum(bool(_MARKUP.search(cell_text(row.cells[column]))) for row in table.sample) > len(table.sample) / 5


def markup_format(column: str) -> Format:
    """`I work at [Acme](ORG).`"""

    def read(row: Row) -> Annotated:
        parts = _MARKUP.split(cell_text(row.cells[column]))
        text, mentions = parts[0], []
        for name, label, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            mentions.append(Mention(len(text), len(text) + len(name), label.strip()))
            text += name + after
        return Annotated(text, tuple(mentions))

    return Format(column, None, read)


def _first_column(table: Table, names: Sequence[str], suits: Callable[[Any], bool]) -> str | None:
    columns = filter(None, map(table.named, names))
    return next((c for c in columns if any(suits(structured_cell(row.cells[c])) for row in table.sample)), None)


def _span_items(cell: Any) -> list[Mapping[str, Any]] | None:
    """Each span as a dict with `start` and `end`; None if the cell is something else."""
    if not isinstance(cell, list):
        return None
    if cell and isinstance(cell[-1], Mapping) and "result" in cell[-1]:  # Label Studio's latest annotation
        cell = [result["value"] for result in cell[-1]["result"] if "start" in result.get("value", ())]
    items: list[Mapping[str, Any]] = []
    for item in cell:
        if isinstance(item, list | tuple) and len(item) == 3 and isinstance(item[2], str):
            item = dict(zip(("start", "end", "label"), item, strict=True))
        if not isinstance(item, Mapping):
            return None
        items.append({key.removesuffix("_offset"): value for key, value in item.items()})
    return items if all(isinstance(item.get(edge), int) for item in items for edge in ("start", "end")) else None


def _mention(text: str, item: Mapping[str, Any]) -> Mention:
    start, end, quoted = item["start"], item["end"], item.get("text")
    label = cell_text(item.get("label") or item.get("type") or next(iter(item.get("labels") or ()), None)).strip()
    if quoted and text[start:end] != quoted:  # browsers count an emoji as two
        start = len(text.encode("utf-16-le")[: 2 * start].decode("utf-16-le", "ignore"))
        end = start + len(quoted)
        if text[start:end] != quoted:
            raise ValueError(f"the entity {excerpt(quoted)} is not at offset {item['start']} of the text.")
    if not label or not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise ValueError(f"the span {start}-{end} has no label, or is not inside the text of {len(text)} characters.")
    name = text[start:end]
    return Mention(end - len(name.lstrip()), start + len(name.rstrip()), label)
