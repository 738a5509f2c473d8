"""What every route needs: the warehouse, the address's parameters, links, and downloads."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from threading import Lock
from typing import TYPE_CHECKING, Any

from flask import Response, current_app, request, send_file, url_for

from lexhouse.errors import LexhouseError, unknown
from lexhouse.report.page.rendering import slug, table_file
from lexhouse.report.sections import Picture
from lexhouse.runtime.resources import limited
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Listing, Session

if TYPE_CHECKING:
    from lexhouse.report.figures.canvas import Drawing

TABLE_FORMATS, FIGURE_FORMATS = ("csv", "xlsx", "json"), ("svg", "png", "pdf")
_drawing = Lock()  # matplotlib's style is global


@contextmanager
def opened(to_write: bool = False) -> Iterator[Session]:
    database, limits = current_app.config["DATABASE"], current_app.config["LIMITS"]
    with (
        limited(limits.threads, limits.memory),
        database.write() if to_write else database.read(quick=True) as session,
    ):
        yield session


def text(name: str) -> str | None:
    """A parameter of the address or the form; None if it is empty."""
    return request.values.get(name, "").strip() or None


def number(name: str, least: int, most: int = 10**9) -> int | None:
    if (typed := text(name)) is None:
        return None
    if not (typed.isascii() and typed.isdigit() and len(typed) < 12 and least <= int(typed) <= most):
        raise LexhouseError(f'The {name} is a whole number from {least} to {most:,}, not "{typed[:40]}".')
    return int(typed)


def here(endpoint: str | None = None, **changes: Any) -> str:
    """The present address with some parameters changed, or with its parameters on another route."""
    # `url_for` takes names with an underscore, and "endpoint", for its own options.
    kept = {name: value for name, value in request.args.items() if name.isalpha() and name != "endpoint"}
    given: dict[str, Any] = {
        name: value for name, value in (kept | changes).items() if value not in (None, "")
    }
    return url_for(endpoint or str(request.endpoint), **(given | (request.view_args or {})))


class AppLinks:
    """The app's `Links`, on a page about this result or about none."""

    def __init__(self, result: Result | None = None) -> None:
        self._result = result

    def word(self, word: str) -> str:
        if self._result is None:
            return self.concordance(word, None)
        named: dict[str, Any] = {self._result.kind.name: self._result.name}
        return url_for("results.word", **named, word=word)

    def article(self, line: dict[str, Any]) -> str:
        length = line.get("length") or len(line["keyword"].split())
        return url_for(
            "reading.article", article_id=line["article_id"], at=line.get("position"), length=length
        )

    def concordance(self, word: str, subcorpus: str | None) -> str:
        settings = self._result.settings if self._result else {}
        chosen: dict[str, Any] = {
            "in": subcorpus,
            "within": settings.get("subcorpus"),
            "unit": settings.get("unit"),
        }
        query = f"{word.replace('_', ' ')} OR {word}" if "_" in word.strip("_") else word
        return url_for("reading.concordance", q=query, voice=settings.get("voice"), **chosen)

    def figure(self, picture: Picture) -> dict[str, str]:
        choices = json.dumps(picture.choices, ensure_ascii=False)
        return {
            each: url_for("results.figure", kind=picture.kind, format=each, choices=choices)
            for each in FIGURE_FORMATS
        }


def downloads(formats: tuple[str, ...] = TABLE_FORMATS, **changes: Any) -> dict[str, str]:
    """The present view's addresses in these formats."""
    return {each: here(format=each, **changes) for each in formats}


def send_table(listing: Listing, name: str) -> Response:
    """In the format that the address asks for."""
    if (format := str(text("format"))) not in TABLE_FORMATS:
        raise unknown("format", format, TABLE_FORMATS)
    file = BytesIO(table_file(listing, format))
    return send_file(file, as_attachment=True, download_name=f"{slug(name)}.{format}")


def send_figure(drawing: "Drawing", name: str, format: str) -> Response:
    from lexhouse.report.figures.canvas import rendered

    if format not in FIGURE_FORMATS:
        raise unknown("format", format, FIGURE_FORMATS)
    with _drawing:
        content = rendered(drawing, format, dpi=300 if format == "svg" else 600)
    return send_file(BytesIO(content), download_name=f"{slug(name)}.{format}")
