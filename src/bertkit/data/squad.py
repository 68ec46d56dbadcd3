"""SQuAD's nested JSON, as a table with a row for each question."""

import json
import re

from bertkit.data.files import DataFile
from bertkit.data.objects import read_objects
from bertkit.data.table import Table
from bertkit.errors import InputError


def holds_squad(file: DataFile) -> bool:
    with file.text() as text:
        return bool(re.match(r'\s*\{.*"data"\s*:\s*\[.*"paragraphs"', text.read(2000), re.DOTALL))


def read_squad(file: DataFile) -> Table:
    with file.text() as text:
        content = text.read()
    try:
        questions = [
            {
                "id": question.get("id"),
                "title": article.get("title"),
                "question": question["question"],
                "context": paragraph["context"],
                "answers": [] if question.get("is_impossible") else question.get("answers"),
            }
            for article in json.loads(content)["data"]
            for paragraph in article["paragraphs"]
            for question in paragraph["qas"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{file.name} starts as a SQuAD file, but is damaged or incomplete: {error!r}") from error
    return read_objects(file.name, lambda: enumerate(questions, 1), file.path)
