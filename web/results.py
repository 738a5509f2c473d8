"""The home page, and the pages of results and of their words."""

import json
from typing import Any

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from lexhouse.errors import LexhouseError
from lexhouse.report import sentences
from lexhouse.report.page import contents, corpus
from lexhouse.report.page.contents import Page
from lexhouse.report.page.word_details import Detail, read_details
from lexhouse.report.sections import gather
from lexhouse.warehouse import codes, results
from lexhouse.warehouse.queries.articles import DATE_TEXT
from lexhouse.warehouse.queries.words import words_of
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Listing, Session
from lexhouse.warehouse.spelling import spellings
from lexhouse.warehouse.trends import find_trend
from lexhouse.web.context import AppLinks, downloads, opened, send_figure, send_table, text

routes = Blueprint("results", __name__)
WITH_PAGES = ("comparison", "trend")
LEADING_WORDS = 10


@routes.get("/")
def home() -> ResponseReturnValue:
    with opened() as session:
        stored = results.live(session)
        content = {
            "about": corpus.about_corpus(session),
            "cards": [_card(session, each) for each in reversed(stored) if each.kind.name in WITH_PAGES],
            "others": _other_results(stored),
            "schemes": codes.schemes(session),
            "sources": session.listing(
                f"""select source, count(*) as articles, sum(n_words)::bigint as words, min({DATE_TEXT}) as first,
                           max({DATE_TEXT}) as last
                    from articles group by all order by articles desc, source"""
            ),
            "saved": session.listing(
                """select subcorpus, count(article_id) as articles, condition
                   from subcorpora left join subcorpus_members using (subcorpus) group by all order by 1"""
            ),
        }
    return render_template("home.html", **content)


def _card(session: Session, result: Result) -> dict[str, Any]:
    kind = result.kind.name
    table = "differences" if kind == "comparison" else "changes"
    leading = f"select word from {table} where {kind} = ? and rank is not null and is_finding(q) order by rank limit ?"
    return {
        "result": result,
        "address": url_for(f"results.{kind}", name=result.name),
        "verdict": sentences.verdict(session, find_comparison(session, result.name))
        if kind == "comparison"
        else gather("trend_summary", session, result)[0],
        "words": session.column(leading, result.name, LEADING_WORDS),
    }


def _other_results(stored: list[Result]) -> list[tuple[Result, str | None]]:
    """Those without a page of their own, each with the page that shows it, if one does."""
    pages = {each.run_id: each for each in stored if each.kind.name in WITH_PAGES}

    def address(result: Result) -> str | None:
        for parent in [result.owner, *result.inputs.parents]:
            if parent in pages:
                return url_for(f"results.{pages[parent].kind.name}", name=pages[parent].name)
        return None if result.kind.name in ("space", "alignment") else url_for("results.others")

    def is_listed(result: Result) -> bool:
        is_by_product = result.command in ("compare", "trend") and result.kind.name != "study"
        return not (is_by_product or result.kind.is_shared)

    return [(each, address(each)) for each in reversed(stored) if is_listed(each)]


@routes.get("/comparison")
def comparison() -> ResponseReturnValue:
    with opened() as session:
        return _result_page(session, contents.of_comparison(session, find_comparison(session, text("name"))))


@routes.get("/trend")
def trend() -> ResponseReturnValue:
    with opened() as session:
        return _result_page(session, contents.of_trend(session, find_trend(session, text("name"))))


@routes.get("/results")
def others() -> ResponseReturnValue:
    with opened() as session:
        return _result_page(session, contents.of_other_results(session))


def _result_page(session: Session, page: Page) -> ResponseReturnValue:
    if text("format") and page.words:
        return send_table(page.words.table, page.title)
    cited = contents.cited(session, page.sections, [])
    return render_template(
        "stored.html", page=page, links=AppLinks(page.result), cited=cited, downloads=downloads()
    )


@routes.get("/word")
def word() -> ResponseReturnValue:
    """A word that the text lacks has its page too, with the status 404."""
    if (typed := text("word")) is None:
        raise LexhouseError("Name a word.")
    with opened() as session:
        result = (
            find_trend(session, name)
            if (name := text("trend"))
            else find_comparison(session, text("comparison"))
        )
        detail = _detail(session, result, typed)
        sides = sentences.sides(session, result) if isinstance(result, Comparison) else []
        cited = contents.cited(session, detail.sections, detail.lines)
    if text("format"):
        return send_table(_word_table(detail, cited, text("table")), f"{detail.word} {text('table')}")
    tables = {
        name: downloads(table=name)
        for name in ("lines", "collocates")
        if _word_table(detail, cited, name).rows
    }
    content = {"result": result, "detail": detail, "sides": sides, "cited": cited, "tables": tables}
    return render_template("word.html", links=AppLinks(result), **content), 200 if detail.occurs else 404


def _detail(session: Session, result: Result, typed: str) -> Detail:
    """Of the first spelling that the result has, else of the first that its sides have."""
    known, name = words_of(result)
    for unit in dict.fromkeys([None, result.settings.get("unit")]):  # looking for lemmas reads the tokens
        tries = spellings(session, [typed], unit)[typed]
        if present := session.column(f"{known} and word in ?", name, tries):
            tries = [min(present, key=tries.index)]
            break
    if len(tries) > 1 and not result.settings.get("keep_case"):
        tries = [each for each in tries if each == each.lower()]
    details = read_details(session, result, tries := list(dict.fromkeys(tries)), tries, tries)
    return next((each for each in details if each.occurs), details[0])


def _word_table(detail: Detail, cited: dict[int, Any], name: str | None) -> Listing:
    if name == "collocates":
        rows = [(side, *each) for side, usage in detail.usage.items() for each in usage.collocates]
        return Listing(["side", "collocate", "articles_a", "articles_b"], rows)
    columns = ["side", "article_id", "position", "left_context", "keyword", "right_context"]
    lines = [(*map(line.get, columns), str(cited[line["article_id"]])) for line in detail.lines]
    return Listing([*columns, "citation"], lines)


@routes.get("/figure/<kind>.<format>")
def figure(kind: str, format: str) -> ResponseReturnValue:
    from lexhouse.report.figures.plots import read_drawing

    try:
        choices = dict(json.loads(text("choices") or "{}"))
    except (ValueError, TypeError) as error:
        raise LexhouseError("The figure's choices are not a JSON object.") from error
    with opened() as session:
        drawing = read_drawing(session, kind, **choices)
    return send_figure(drawing, kind, format)
