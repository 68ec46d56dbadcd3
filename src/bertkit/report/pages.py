"""Render templates, and wrap the result for a file or a notebook."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from bertkit import atomic

_STATIC = Path(__file__).parent / "static"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bertkit.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = "{:.1%}".format
    environment.filters["count"] = "{:,}".format
    environment.globals["static"] = lambda name: Markup((_STATIC / name).read_text(encoding="utf-8"))
    return environment


def render(template: str, **values: Any) -> Markup:
    return Markup(_templates().get_template(f"{template}.html").render(**values))


def page(title: str, body: Markup, *, embedded: bool = False, scripts: Sequence[str] = ()) -> str:
    scripts = ["elements.js", "attention.js", "words.js", *scripts]
    return str(render("page", title=title, body=body, embedded=embedded, scripts=scripts))


def for_notebook(title: str, body: Markup) -> str:
    """A frame of its own keeps each drawing's styles and scripts apart from the notebook's and each other's."""
    frame = Markup('<iframe title="{}" srcdoc="{}" style="width:100%;height:480px;border:0"></iframe>')
    return str(frame.format(title, page(title, body, embedded=True)))


def write_page(path: str | os.PathLike[str], title: str, body: Markup) -> None:
    with atomic.writing(Path(path)) as scratch:
        scratch.write_text(page(title, body), encoding="utf-8", errors="replace")
