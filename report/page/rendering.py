"""The templates that the report and the app share, and how they write values."""

import re
import shlex
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any, Protocol
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from lexhouse.report.sections import Picture
from lexhouse.runtime.messages import counted, is_q, number_text, q_text
from lexhouse.settings import flag
from lexhouse.warehouse.session import Listing

WORD_COLUMNS = ("word", "word_a", "word_b")
LINE_COLUMNS = ("left_context", "keyword", "right_context")
_CITED_COLUMNS = ("article_id", "position", "length", "source", "published", "title")
STALE = "STALE: the inputs have changed since this was made."
MAX_ROWS = 1000  # of a section's table on the page; its download has all


class Links(Protocol):
    """Where a page's links lead, which is what sets the report and the app apart. None is for no link."""

    def word(self, word: str) -> str | None: ...

    def article(self, line: dict[str, Any]) -> str | None: ...

    def concordance(self, word: str, subcorpus: str | None) -> str | None: ...

    def figure(self, picture: Picture) -> dict[str, str]:
        """The addresses by format, SVG among them. Empty for a figure that is left out."""


def asset(name: str) -> str:
    return (files(__package__) / "static" / name).read_text("utf-8")


@cache
def environment() -> Environment:
    jinja = Environment(loader=PackageLoader(__package__))
    prepare(jinja)
    return jinja


def prepare(jinja: Environment) -> None:
    """Give an environment what the shared templates need."""
    jinja.autoescape, jinja.undefined = True, StrictUndefined
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    jinja.filters |= {
        "counted": counted,
        "remembered": cache,
        "cell": cell,
        "slug": slug,
        "caption": _caption,
        "command": _command,
        "csv_address": lambda listing: data_address("text/csv", table_file(listing, "csv")),
        "labelled_lines": _labelled_lines,
        "number_columns": _number_columns,
        "before_keyword": _before_keyword,
        "after_keyword": _after_keyword,
    }
    jinja.tests["lines"] = lambda listing: set(LINE_COLUMNS) <= set(listing.columns)
    jinja.globals |= {"STALE": STALE, "WORD_COLUMNS": WORD_COLUMNS, "MAX_ROWS": MAX_ROWS}


def cell(value: Any, heading: str = "") -> str:
    """A value as a table shows it under this heading."""
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if is_q(heading):
            return q_text(value)
        return re.sub("^-", "−", f"{value:,.1f}" if abs(value) >= 100 else number_text(value + 0.0))
    if isinstance(value, int | Decimal):
        is_label = heading in ("year", "article_id", "position")
        return format(value, "" if is_label else ",").replace("-", "−")
    return ", ".join(map(cell, value)) if isinstance(value, list) else str(value)


def slug(text: str) -> str:
    """For an address or a file's name."""
    return re.sub(r"\W+", "-", text.lower()).strip("-")[:80] or "table"


def data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};charset=utf-8,{quote(content, safe=' /=:;,()')}"


def table_file(listing: Listing, format: str) -> bytes:
    """The table as `export` would write it."""
    from io import BytesIO

    import pyarrow as pa

    from lexhouse.report.export.formats import WRITERS

    def column(values: tuple[Any, ...]) -> pa.Array:
        kinds = {type(each) for each in values if each is not None}
        is_uniform = len(kinds) == 1 or kinds <= {int, float} or kinds <= {date}
        return pa.array(values if is_uniform else [None if each is None else str(each) for each in values])

    columns = list(zip(*listing.rows, strict=True)) or [()] * len(listing.columns)
    stream = BytesIO()
    WRITERS[format](pa.table(list(map(column, columns)), names=listing.columns).to_reader(), stream)
    return stream.getvalue()


def _caption(picture: Picture) -> str:
    from lexhouse.report.figures.plots import figure_kinds

    return figure_kinds()[picture.kind].caption


def _command(picture: Picture) -> str:
    """The command that draws it, but for its file. An evaluation's run is no option of `plot`."""
    chosen = {name: value for name, value in picture.choices.items() if value and name != "run"}
    options = [
        part
        for name, value in chosen.items()
        for part in (flag(name), ",".join(value) if isinstance(value, list) else str(value))
    ]
    return shlex.join(["lexhouse", "plot", picture.kind, *options])


def _number_columns(listing: Listing) -> list[bool]:
    return [
        any(isinstance(value, int | float | Decimal) and not isinstance(value, bool) for value in column)
        for column in zip(*listing.rows, strict=True)
    ]


def _labelled_lines(listing: Listing) -> list[tuple[str, list[dict[str, Any]]]]:
    """The lines, under what their other columns say of them. A side is shown on the line itself."""
    unsaid = (*LINE_COLUMNS, "side") + (_CITED_COLUMNS if "article_id" in listing.columns else ())

    def label(line: dict[str, Any]) -> str:
        said = {name: value for name, value in line.items() if name not in unsaid and value is not None}
        return ", ".join(
            value if isinstance(value, str) else f"{name} {cell(value)}" for name, value in said.items()
        )

    lines = [dict(zip(listing.columns, row, strict=True)) for row in listing.rows[:MAX_ROWS]]
    return [(text, list(alike)) for text, alike in groupby(lines, label)]


def _before_keyword(left: str) -> str:
    """The left context with the space that the text is likely to have had after it."""
    return re.sub(r"^[\s.,;:¶]+", "", left) + ("" if re.search(r"""([(\[“„‘'’/-]|(^|\s)")$""", left) else " ")


def _after_keyword(right: str) -> str:
    is_attached = re.match(r"""[.,;:!?)\]”/-]|['’]s?(?!\w)|"(\s|$)""", right)
    return ("" if is_attached else " ") + re.sub(r"[\s.,;:¶]+$", "", right)
