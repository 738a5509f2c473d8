"""What is on the page of a comparison, of a trend, and of the results that need neither."""

from dataclasses import dataclass, field
from typing import Any

from lexhouse.report import sentences
from lexhouse.report.page import corpus, word_list
from lexhouse.report.page.rendering import STALE, slug
from lexhouse.report.page.word_list import WordList
from lexhouse.report.sections import Reference, Section, gather
from lexhouse.report.sections.references import cited_in
from lexhouse.report.sections.trends import followed
from lexhouse.warehouse.queries.articles import Citation, citations
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend


@dataclass
class Page:
    """`sides` are a comparison's, each with its `origin`. `corpus` and `design` are sentences."""

    title: str
    verdict: str
    corpus: list[str]
    design: list[str]
    sections: list[Section]
    methods: list[str]
    result: Result | None = None
    sides: list[dict[str, Any]] = field(default_factory=list)
    words: WordList | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def references(self) -> list[Reference]:
        return cited_in(self.methods)

    @property
    def anchored_sections(self) -> dict[str, Section]:
        """By the anchor in their address, those beside the list first."""
        found: dict[str, Section] = {}
        for at, section in enumerate(sorted(self.sections, key=lambda each: not each.beside_list)):
            anchor = f"s-{slug(section.title)}"
            found[f"{anchor}-{at}" if anchor in found else anchor] = section
        return found


def of_comparison(session: Session, comparison: Comparison) -> Page:
    origins = corpus.origins(session, comparison.run_id, [comparison.a, comparison.b])
    used = sentences.what_was_used(session, comparison)
    warnings = [line for line in used if line in (sentences.STALE, sentences.OUTDATED)]
    return Page(
        f"{comparison.a} and {comparison.b}",
        sentences.verdict(session, comparison),
        _about_articles(session, comparison),
        [*(line for line in used if line not in warnings), sentences.CAVEAT],
        gather("sections", session, comparison),
        gather("methods", session, comparison),
        comparison,
        [side | {"origin": origins.get(side["side"])} for side in sentences.sides(session, comparison)],
        word_list.of_comparison(session, comparison),
        warnings,
    )


def of_trend(session: Session, trend: Trend) -> Page:
    verdict, *said = gather("trend_summary", session, trend)
    return Page(
        f"Over time: {followed(trend)}",
        verdict,
        _about_articles(session, trend),
        said,
        gather("trend_sections", session, trend),
        gather("trend_methods", session, trend),
        trend,
        words=word_list.of_trend(session, trend),
        warnings=[STALE] if trend.is_stale else [],
    )


def of_other_results(session: Session) -> Page:
    sections, methods = (gather(hook, session, None) for hook in ("sections", "methods"))
    return Page("Results", "", [corpus.about_corpus(session)], [], sections, methods)


def _about_articles(session: Session, result: Result) -> list[str]:
    return [corpus.about_corpus(session), *corpus.conditions(session, list(result.inputs.subcorpora))]


def column_values(sections: list[Section], *headings: str) -> list[Any]:
    """What the sections' tables have under these headings."""
    return [
        row[at]
        for section in sections
        for table in section.tables.values()
        for row in table.rows
        for at, heading in enumerate(table.columns)
        if heading in headings and row[at] is not None
    ]


def cited(session: Session, sections: list[Section], lines: list[dict[str, Any]]) -> dict[int, Citation]:
    """The citations for these lines, and for those in the sections."""
    return citations(session, column_values(sections, "article_id") + [line["article_id"] for line in lines])
