"""The concordance, its counts, and articles."""

import math
from typing import Any

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from lexhouse.errors import LexhouseError
from lexhouse.warehouse.queries import articles
from lexhouse.warehouse.queries.concordance import unknown_words
from lexhouse.warehouse.queries.search import PERIODS, SORTS, Concordance, Search
from lexhouse.warehouse.session import Listing, Session
from lexhouse.web import coding
from lexhouse.web.coding import Coder
from lexhouse.web.context import FIGURE_FORMATS, downloads, number, opened, send_figure, send_table, text

routes = Blueprint("reading", __name__)
PAGE, MAX_DOWNLOAD = 50, 100_000  # lines
SUGGESTED_VALUES = 60


def suggestions(session: Session) -> dict[str, list[str]]:
    """The `fields`, and the `subcorpora` that a form offers: the saved ones, sources, and fields with few values."""
    values = session.rows(
        """select field, list(value order by n desc, value)[:?], count(*)
           from (select field, value, count(*) as n from article_fields group by all) group by all order by 3, 1""",
        SUGGESTED_VALUES * 10,
    )
    named = [
        value if field == "source" else f"{field}={value}"
        for field, some, count in values
        if field == "source" or 1 < count <= SUGGESTED_VALUES
        for value in some
    ]
    saved = session.column("select subcorpus from subcorpora order by 1")
    return {"fields": sorted(field for field, *_ in values), "subcorpora": saved + named}


@routes.get("/concordance")
def concordance() -> ResponseReturnValue:
    """The lines; with `by`, their counts by that field, and with `every`, over time."""
    with opened() as session:
        if format := text("format"):
            return _download(session, format)
        try:
            view = _view(session) if text("q") else {}
        except LexhouseError as error:  # shown with the form, where it can be put right
            view = {"problem": str(error)}
        content = (
            {"found": None, "problem": None, "sorts": SORTS, "periods": PERIODS} | suggestions(session) | view
        )
    return render_template("concordance.html", **content), 400 if content["problem"] else 200


def _search() -> Search:
    return Search(text("q") or "", text("in"), text("within"), text("unit") or "form", text("voice") or "all")


def _counts(found: Concordance) -> Listing | None:
    if field := text("by"):
        return found.by_field(field)
    return found.over_time(period) if (period := text("every")) else None


def _lines(found: Concordance, coder: Coder | None, first: int, size: int) -> Listing:
    seed = number("seed", 0)
    lines = found.page(
        text("sort") or "corpus", number("sample", 1), 1 if seed is None else seed, first, size
    )
    return coding.with_codes(lines, coder)


def _drawn_lines(found: Concordance) -> int:
    return min(found.lines, number("sample", 1) or found.lines)


def _view(session: Session) -> dict[str, Any]:
    search = _search()
    found = Concordance(session, search)
    hints = [] if found.lines else unknown_words(session, search.query, search.unit)
    view = {"found": found, "hints": hints, "downloads": downloads(page=None)}
    if counts := _counts(found):
        return view | {"counts": counts, "figure": downloads(FIGURE_FORMATS)}
    total, coder = _drawn_lines(found), coding.coder_of_page(session)
    pages = max(math.ceil(total / PAGE), 1)
    page = min(number("page", 1) or 1, pages)
    columns, rows = _lines(found, coder, (page - 1) * PAGE, PAGE)
    lines = [dict(zip(columns, row, strict=True)) for row in rows]
    return view | {
        "lines": lines,
        "cited": articles.citations(session, [line["article_id"] for line in lines]),
        "paging": {"page": page, "pages": pages, "first": (page - 1) * PAGE + 1, "total": total},
        "coder": coder,
        "known": coding.known_names(session),
    }


def _download(session: Session, format: str) -> ResponseReturnValue:
    search = _search()
    found, query, field = Concordance(session, search), search.query, text("by")
    if (counts := _counts(found)) is None:
        if (total := _drawn_lines(found)) > MAX_DOWNLOAD:
            raise LexhouseError(
                f"A download has at most {MAX_DOWNLOAD:,} lines, and these are {total:,}. Draw a sample, or use "
                "`lexhouse kwic` with --format csv."
            )
        return send_table(_lines(found, coding.coder_of_page(session), 0, total), query)
    name = f"{query} by {field or text('every')}"
    if format not in FIGURE_FORMATS:
        return send_table(counts, name)
    from lexhouse.report.figures.counts import by_period, by_value

    return send_figure(by_value(counts, query, field) if field else by_period(counts, query), name, format)


@routes.get("/article/<int(max=2147483647):article_id>")
def article(article_id: int) -> ResponseReturnValue:
    """`at` and `length` say what is marked, and `beside` which aligned version is shown, if not the closest."""
    at = number("at", 0)
    hit = range(0) if at is None else range(at, at + (number("length", 1, 1000) or 1))
    with opened() as session:
        if not articles.citations(session, [article_id]):
            abort(404, f"The warehouse has no article {article_id}. It may have been dropped or replaced.")
        shown = [articles.read_article(session, article_id, hit)]
        versions = dict(articles.versions(session, article_id))
        if versions:
            other = asked if (asked := number("beside", 0)) in versions else next(iter(versions))
            shown.append(
                articles.read_article(session, other, articles.same_words(session, article_id, hit, other))
            )
        cited = articles.citations(session, [article_id, *versions])
        if text("format"):
            query = "select * exclude (digest, run_id) from articles where article_id = ?"
            return send_table(session.listing(query, article_id), f"article {article_id}")
    return render_template(
        "article.html", shown=shown, versions=versions, cited=cited, downloads=downloads(("json",))
    )
