"""What `show` and `codes agreement` print."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.report.columns import cell, layout, paragraphs
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.queries.articles import Stretch, citations, read_article, versions
from lexhouse.warehouse.session import Listing, Session

if TYPE_CHECKING:
    from pandas import DataFrame

VERSIONS_SHOWN = 5
ABOUT_ALPHA = (
    "Shared lines have two or more coders, and agreement is the share of them on which all agree. Alpha is "
    "Krippendorff's, for nominal categories; low to high is its 95% interval. Krippendorff asks for 0.8, or "
    "0.667 for tentative conclusions."
)


def _article(session: Session, rows: DataFrame) -> list[str]:
    article_id, position = int(rows["article_id"].iloc[0]), rows.attrs["position"]
    article = read_article(session, article_id, [] if position is None else [position])
    citation = article.citation
    lines = paragraphs(_marked(article.title) or cell(citation.title) or "(no title)")
    facts = {
        "article_id": article_id,
        "source": citation.source,
        "date": citation.date,
        "id": citation.external_id,
    }
    lines += [
        f"  {cell(name)}: {cell(value)}" for name, value in [*facts.items(), *article.fields.items()] if value
    ]
    for paragraph in article.paragraphs:
        lines += ["", *(line.lstrip() for line in paragraphs(_marked(paragraph)))]
    if any(each.is_boilerplate for line in [article.title, *article.paragraphs] for each in line):
        lines += ["", "⟦…⟧ is boilerplate, which comparisons leave out."]
    if aligned := versions(session, article_id)[:VERSIONS_SHOWN]:
        cited = citations(session, dict(aligned))
        listed = [(each, similarity, cited[each].origin, cited[each].title) for each, similarity in aligned]
        lines += ["", "Aligned with:", *layout(["article_id", "similarity", "from", "title"], listed)]
    return lines


def _marked(line: list[Stretch]) -> str:
    def text(stretch: Stretch) -> str:
        own = f">>{stretch.text}<<" if stretch.is_hit else stretch.text
        return f"⟦{own}⟧" if stretch.is_boilerplate else own

    return "".join(each.space + text(each) for each in line)


def agreement_listing(rows: DataFrame) -> Listing:
    plain = rows.astype(object).where(rows.notna(), None)
    return Listing(list(rows.columns), list(plain.itertuples(index=False, name=None)))


def why_no_alpha(rows: DataFrame) -> list[str]:
    """A sentence for each scheme whose alpha is undefined."""
    return [
        f'"{row.scheme}" has no alpha: '
        + (
            f"its {counted(row.shared_lines, 'shared line')} use only one category."
            if row.shared_lines
            else "no line has been coded by two coders."
        )
        for row in rows[rows["alpha"].isna()].itertuples()
    ]


def _agreement(_: Session, rows: DataFrame) -> list[str]:
    return [*layout(*agreement_listing(rows)), "", *paragraphs(*why_no_alpha(rows), ABOUT_ALPHA)]


PRINTED = {"show": _article, "codes_agreement": _agreement}
