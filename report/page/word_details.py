"""The evidence on single words: what each side has near the word, and its lines."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexhouse.report import sentences
from lexhouse.report.page import untested
from lexhouse.report.sections import Section, gather
from lexhouse.report.sections.trend_words import about_changes
from lexhouse.warehouse.queries.words import any_lines
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend, find_trend

NEIGHBOURS, BLOCK = 5, 128
CONTEXT_LETTERS = 110


@dataclass
class Usage:
    """A word on one side. `collocates` have their articles in A and in B, and `neighbors` their cosine."""

    n: int
    articles: int | None = None
    collocates: list[tuple[str, int, int]] = field(default_factory=list)
    neighbors: list[tuple[str, float]] = field(default_factory=list)
    lines: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Detail:
    """`usage` is by side, in a comparison. Unless it `has_evidence`, only its sentences and counts were read."""

    word: str
    said: list[str]
    usage: dict[str, Usage] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    is_tested: bool = True
    occurs: bool = True
    has_evidence: bool = False

    @property
    def lines(self) -> list[dict[str, Any]]:
        return [line for side in self.usage.values() for line in side.lines]


def read_details(
    session: Session, result: Result, words: Sequence[str], with_evidence: Collection[str],
    with_sections: Collection[str],
) -> list[Detail]:  # fmt: skip
    """Of `words`, as the comparison or trend spells them."""
    if isinstance(result, Comparison):
        details, hook = _in_comparison(session, result, words), "about_words"
        _add_evidence(session, result, [details[word] for word in with_evidence])
    else:
        details = _in_trend(session, find_trend(session, result.name), words, with_sections)
        hook = "about_words_in_trend"
    for word, section in gather(hook, session, result, list(with_sections)):
        details[word].sections.append(section)
    for word in with_sections:
        details[word].has_evidence = True
    return list(details.values())


def _in_trend(
    session: Session, trend: Trend, words: Sequence[str], in_full: Collection[str]
) -> dict[str, Detail]:
    """Only the words `in_full` get a sentence."""
    query = "select distinct word from trajectories where trend = ? and word in (select unnest(?::varchar[]))"
    followed = set(session.column(query, trend.name, list(words)))
    details = {word: Detail(word, [], occurs=word in followed) for word in words}
    for word, said in about_changes(session, trend, list(in_full)).items():
        details[word].said = [said if word in followed else untested.NOT_FOLLOWED]
    return details


def _in_comparison(session: Session, comparison: Comparison, words: Sequence[str]) -> dict[str, Detail]:
    details = {word: Detail(word, [], is_tested=False) for word in words}
    for row in session.records(
        """from comparison_counts left join differences using (comparison, word)
           where comparison = ? and word in (select unnest(?::varchar[]))""",
        comparison.name,
        list(words),
    ):
        detail = details[row["word"]]
        detail.usage = {side: Usage(row[f"n_{side}"], row[f"articles_{side}"]) for side in "ab"}
        if row["q"] is not None:
            detail.said, detail.is_tested = sentences.about_test(comparison, row), True
        elif reason := untested.from_counts(comparison, row["n_a"], row["n_b"]):
            detail.said = [reason]
    if others := [word for word, detail in details.items() if not detail.said]:
        reasons = untested.reasons(session, comparison, others)
        for word in others:
            details[word].said = [reasons.get(word) or untested.absent(comparison)]
            details[word].occurs = word in reasons
    return details


def _add_evidence(session: Session, comparison: Comparison, details: list[Detail]) -> None:
    """A word that was not tested has no collocates or typical lines, so it gets some lines at random."""
    if tested := {each.word: each.usage for each in details if each.is_tested}:
        _add_tested(session, comparison, tested)
    for detail in details:
        detail.has_evidence = True
        if detail.usage and not detail.is_tested:
            for line in session.records(*any_lines(comparison, detail.word)):
                detail.usage[line["side"]].lines.append(line)
        for line in detail.lines:
            line["left_context"] = line["left_context"][-CONTEXT_LETTERS:]
            line["right_context"] = line["right_context"][:CONTEXT_LETTERS]


def _add_tested(session: Session, comparison: Comparison, usage: dict[str, dict[str, Usage]]) -> None:
    for word, side, *collocate in session.rows(
        """select word, side, collocate, articles_a, articles_b from distinctive_collocates
           where comparison = ? and word in (select unnest(?::varchar[])) order by word, side, rank""",
        comparison.name,
        list(usage),
    ):
        usage[word][side].collocates.append(tuple(collocate))
    for side, space in zip("ab", (comparison.space_before, comparison.space_after), strict=True):
        for word, near in (_nearest_words(session, space, list(usage)) if space else {}).items():
            usage[word][side].neighbors = near
    for line in session.records(
        """select l.*, p.position from typical_lines($1, $2::varchar[]) l
           join typical_places p using (word, side, rank) where p.comparison = $1 order by word, side, rank""",
        comparison.name,
        list(usage),
    ):
        usage[line["word"]][line["side"]].lines.append(line)


def _nearest_words(session: Session, name: str, words: list[str]) -> dict[str, list[tuple[str, float]]]:
    """The nearest words by cosine, for those of `words` that the space has. For many, reading it all is faster."""
    if len(words) == 1:
        return {words[0]: session.rows("from neighbors(?, ?, ?)", name, words[0], NEIGHBOURS)}
    import numpy as np

    from lexhouse.runtime.arrays import nearest, unit_rows
    from lexhouse.warehouse.spaces import read_space

    space = read_space(session, name)
    row_of, unit = {word: row for row, word in enumerate(space.words)}, unit_rows(space.vectors)
    rows, found = np.array([row_of[word] for word in words if word in row_of], int), {}
    for block in np.array_split(rows, len(rows) // BLOCK + 1):
        for row, others, cosines in zip(block, *nearest(unit, block, NEIGHBOURS), strict=True):
            found[space.words[row]] = [
                (space.words[other], float(cosine)) for other, cosine in zip(others, cosines, strict=True)
            ]
    return found
