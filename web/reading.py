"""The concordance, its counts, and articles."""

from typing import Any

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from lexhouse.errors import LexhouseError
from lexhouse.warehouse.queries import articles, search
from lexhouse.warehouse.queries.concordance import unknown_words
from lexhouse.warehouse.queries.search import Concordance, Search
from lexhouse.warehouse.session import Listing, Session
from lexhouse.web import coding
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
    content: dict[str, Any] = {
        "sorts": search.SORTS,
        "periods": search.PERIODS,
        "found": None,
        "problem": None,
    }
    with opened() as session:
        if query := text("q"):
            asked = Search(query, text("in"), text("within"), text("unit") or "form", text("voice") or "all")
            try:
                found = Concordance(session, asked)
                view = _counts(found, query) if text("by") or text("every") else _lines(session, found, query)
            except LexhouseError as error:
                if text("format"):
                    raise
                content["problem"] = str(error)
            else:
                if not isinstance(view, dict):
                    return view
                hints = [] if found.lines else unknown_words(session, query, asked.unit)
                content |= view | {"found": found, "hints": hints}
        content |= suggestions(session)
    return render_template("concordance.html", **content), 400 if content["problem"] else 200


def _lines(session: Session, found: Concordance, query: str) -> Any:
    sample, seed = number("sample", 1), number("seed", 0)
    order = text("sort") or "corpus", sample, 1 if seed is None else seed
    total, coder = min(found.lines, sample or found.lines), coding.coder_of_page(session)
    if text("format"):
        if total > MAX_DOWNLOAD:
            raise LexhouseError(
                f"A download has at most {MAX_DOWNLOAD:,} lines, and these are {total:,}. Draw a sample, or use "
                "`lexhouse kwic` with --format csv."
            )
        return send_table(coding.with_codes(found.page(*order, 0, total), coder), query)
    pages = max(-(-total // PAGE), 1)
    page = min(number("page", 1) or 1, pages)
    listing = coding.with_codes(found.page(*order, (page - 1) * PAGE, PAGE), coder)
    lines = [dict(zip(listing.columns, row, strict=True)) for row in listing.rows]
    return {
        "lines": lines,
        "cited": articles.citations(session, [line["article_id"] for line in lines]),
        "paging": {"page": page, "pages": pages, "first": (page - 1) * PAGE + 1, "total": total},
        "coder": coder,
        "known": coding.known_names(session),
        "downloads": downloads(page=None),
    }


def _counts(found: Concordance, query: str) -> Any:
    field = text("by")
    counts: Listing = found.by_field(field) if field else found.over_time(str(text("every")))
    name = f"{query} by {field or text('every')}"
    if (format := text("format")) in FIGURE_FORMATS:
        from lexhouse.report.figures.counts import by_period, by_value

        return send_figure(
            by_value(counts, query, field) if field else by_period(counts, query), name, str(format)
        )
    if format:
        return send_table(counts, name)
    return {"counts": counts, "name": name, "downloads": downloads(), "figure": downloads(FIGURE_FORMATS)}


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
