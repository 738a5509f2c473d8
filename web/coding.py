"""Coding lines: choosing a scheme, storing codes, and the page of all codes."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from lexhouse.errors import LexhouseError, unknown
from lexhouse.report.sections.browsing import ABOUT_ALPHA, agreement_listing, why_no_alpha
from lexhouse.settings import split_at_commas
from lexhouse.warehouse import codes
from lexhouse.warehouse.codes import Code
from lexhouse.warehouse.queries.articles import citations
from lexhouse.warehouse.session import Listing, Session
from lexhouse.web.context import downloads, here, opened, send_table, text

routes = Blueprint("coding", __name__)
LINES_SHOWN = 300


@dataclass(frozen=True)
class Coder:
    """Someone at work on a scheme, with the codes that they have given, by article and position."""

    name: str
    scheme: str
    categories: list[str]
    given: dict[tuple[int, int], str]


def coder_of_page(session: Session) -> Coder | None:
    """The one whom the address names. Nobody sees another's codes while coding."""
    if not ((scheme := text("scheme")) and (name := text("coder"))):
        return None
    scheme, name = codes.stored_names(session, scheme, name)
    rows = session.rows(
        "select article_id, position, code from codes where scheme = ? and coder = ?", scheme, name
    )
    return Coder(name, scheme, codes.categories(session, scheme), {(a, at): code for a, at, code in rows})


def known_names(session: Session) -> dict[str, Any]:
    schemes = {scheme: codes.categories(session, scheme) for scheme in codes.schemes(session)}
    return {"schemes": schemes, "coders": codes.coders(session)}


def with_codes(lines: Listing, coder: Coder | None) -> Listing:
    """Lines that start with their article and position, with the columns that `codes import` reads."""
    if coder is None:
        return lines
    rows = [(*row, coder.scheme, coder.name, coder.given.get(row[:2])) for row in lines.rows]
    return Listing([*lines.columns, "scheme", "coder", "code"], rows)


@routes.post("/scheme")
def start() -> ResponseReturnValue:
    """Store the scheme's categories, if any are given, and return to the concordance to code it."""
    with opened(to_write=True) as session:
        scheme, coder = codes.stored_names(session, request.form["scheme"], request.form["coder"])
        typed = split_at_commas(request.form["categories"])
        if typed and typed != split_at_commas(", ".join(codes.categories(session, scheme))):
            codes.set_categories(session, scheme, typed)
        if not codes.categories(session, scheme):
            raise LexhouseError(
                f'The scheme "{scheme}" has no categories yet. List them, with commas between.'
            )
    return redirect(here("reading.concordance", scheme=scheme, coder=coder), 303)


@routes.post("/code")
def store() -> ResponseReturnValue:
    """Take a JSON object with the fields of a `Code`. An empty code takes the line's away."""
    given, types = request.get_json(), {"article_id": int, "position": int}
    names = ("scheme", "coder", "article_id", "position", "code", "keyword")
    if not isinstance(given, dict) or any(
        type(given.get(name)) is not types.get(name, str) for name in names
    ):
        raise LexhouseError(f"A code has {', '.join(names)}.")
    code = Code(*(given[name] for name in names))
    with opened(to_write=True) as session:
        if code.code:
            codes.store(session, [code], may_change=True)
        else:
            codes.remove(session, [code.line])
    return jsonify(code=code.code)


@routes.get("/codes")
def overview() -> ResponseReturnValue:
    with opened() as session:
        schemes = codes.schemes(session)
        if not schemes:
            return render_template("codes.html", schemes=[])
        if (scheme := text("scheme") or schemes[0]) not in schemes:
            raise unknown("scheme", scheme, schemes)
        if text("format"):
            return send_table(_all_codes(session, scheme), f"codes {scheme}")
        content = _summary(session, scheme) | _coded_lines(session, scheme)
    return render_template("codes.html", schemes=schemes, scheme=scheme, downloads=downloads(), **content)


def _all_codes(session: Session, scheme: str) -> Listing:
    return session.listing(
        """with places as (
               select article_id, position, max(coalesce(length, 1)) as length from codes
               where scheme = $1 and article_id is not null group by all
           )
           select scheme, coder, article_id, position, code, source, title, left_context,
                  coalesce(c.keyword, l.keyword) as keyword, right_context
           from codes c left join concordance('places', 14) l using (article_id, position)
           left join articles using (article_id) where scheme = $1 order by article_id, position, coder""",
        scheme,
    )


def _summary(session: Session, scheme: str) -> dict[str, Any]:
    from lexhouse.analysis.agreement import agreement

    rows = session.rows(
        "select code, coder, count(*) from codes where scheme = ? and article_id is not null group by all",
        scheme,
    )
    counts, coders = {(code, coder): n for code, coder, n in rows}, sorted({coder for _, coder, _ in rows})
    tally = [
        (code, *(counts.get((code, each), 0) for each in coders))
        for code in codes.categories(session, scheme)
    ]
    scores = agreement(session, scheme) if rows else None
    return {
        "tally": Listing(["code", *(f"by {each}" for each in coders)], tally),
        "agreement": None if scores is None else _upright(agreement_listing(scores)),
        "notes": [] if scores is None else why_no_alpha(scores) or [ABOUT_ALPHA],
        "lost": session.value("select count(*) from codes where scheme = ? and article_id is null", scheme),
    }


def _upright(scores: Listing) -> Listing:
    """One scheme's row as a column, which fits a phone."""
    names = [name.replace("_", " ") for name in scores.columns]
    return Listing(["measure", "value"], list(zip(names, scores.rows[0], strict=True))[1:])


def _coded_lines(session: Session, scheme: str) -> dict[str, Any]:
    """Those on which the coders disagree come first."""
    lines = session.records(
        """with places as (
               select article_id, position, max(coalesce(length, 1)) as length, count(distinct code) > 1 as is_disputed,
                      list([coder, code] order by coder) as codes, count(*) over () as total
               from codes where scheme = ? and article_id is not null group by article_id, position
               order by is_disputed desc, article_id, position limit ?
           )
           from places join concordance('places', 14) using (article_id, position, length)
           order by is_disputed desc, article_id, position""",
        scheme,
        LINES_SHOWN,
    )
    return {"lines": lines, "cited": citations(session, [line["article_id"] for line in lines])}
