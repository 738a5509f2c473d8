"""Choices: what one side says where the other says something else. Also what `phrases` prints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexhouse.report import sentences
from lexhouse.report.columns import layout, paragraphs, section_lines
from lexhouse.report.sections import Picture, Reference, Section, WordColumn
from lexhouse.runtime.messages import counted
from lexhouse.settings import MAX_Q, MIN_ARTICLES, MIN_GROUPS
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.session import Listing, Session, records_of

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 5
IN_SUMMARY, PHRASES_SHOWN = 15, 50
SHARES = "The shares are of the first expression, among the two, with 95% intervals."
CAVEAT = "The pairs were matched by their contexts, and some only look like alternatives: read their lines."
REFERENCES = [
    Reference(
        "Khodak, M., Saunshi, N., Liang, Y., Ma, T., Stewart, B. and Arora, S.", 2018,
        "A la carte embedding: cheap but effective induction of semantic feature vectors", "Proceedings of ACL",
    ),
    Reference(
        "Bourgon, R., Gentleman, R. and Huber, W.", 2010,
        "Independent filtering increases detection power for high-throughput experiments",
        "Proceedings of the National Academy of Sciences",
    ),
]  # fmt: skip


def _percent(share: Any, low: Any, high: Any) -> str:
    if share is None:
        return ""
    return f"{share:.0%}" + ("" if low is None else f" ({100 * low:.0f}–{100 * high:.0f})")


def _rows(session: Session, comparison: Comparison) -> list[dict[str, Any]]:
    return session.records("from choices where comparison = ? order by rank", comparison.name)


def _listing(rows: list[dict[str, Any]]) -> Listing:
    return Listing(
        ["rank", "more in A", "more in B", "share in A", "share in B", "q"],
        [
            (
                row["rank"], row["expression_a"], row["expression_b"],
                *(_percent(row[f"share_{side}"], row[f"low_{side}"], row[f"high_{side}"]) for side in "ab"), row["q"],
            )
            for row in rows
        ],
    )  # fmt: skip


def _examples(
    session: Session, comparison: Comparison, rows: list[dict[str, Any]], each: int
) -> dict[bool, Listing]:
    """So many pairs of lines for each of the choices, by whether they are from one story."""
    query = """select is_one_story, rank, upper(side) as side, article_id, position,
                      left_context, keyword, right_context
               from choice_lines(?) where rank in ? and example <= ? order by rank, example, side"""
    return session.listings(query, comparison.name, sorted({row["rank"] for row in rows}), each)


def _lines(examples: dict[bool, Listing], rows: list[dict[str, Any]]) -> dict[str, Listing]:
    """Those of the examples that show these choices, by caption."""
    ranks, tables = {row["rank"] for row in rows}, {}
    for caption, is_one_story in (("In two versions of one story", True), ("In like contexts", False)):
        columns, lines = examples[is_one_story]
        if shown := [line for line in lines if line[0] in ranks]:
            tables[caption] = Listing(columns, shown)
    return tables


def _tested(session: Session, comparison: Comparison) -> int:
    return int(session.value("select count(*) from choice_tests where comparison = ?", comparison.name))


def _verdict(session: Session, comparison: Comparison, found: int) -> str:
    if comparison.method_version == 1:
        return "This comparison was made without choices. Redo it with `compare --replace`."
    if not (tested := _tested(session, comparison)):
        return f"Choices: no two expressions in {2 * MIN_ARTICLES} articles or more are alike enough to be tested."
    return (
        f"Choices: the sides differ in {f'{found:,}' if found else 'none'} of {counted(tested, 'tested pair')} of "
        f"alternatives (q < {MAX_Q})."
    )


def in_summary(session: Session, comparison: Comparison) -> list[str]:
    if not _tested(session, comparison):
        return []
    rows = _rows(session, comparison)
    lines = paragraphs("", _verdict(session, comparison, len(rows)))
    if rows:
        more = f" `lexhouse choices` shows {'all, with ' * (len(rows) > IN_SUMMARY)}their lines."
        lines += [*layout(*_listing(rows[:IN_SUMMARY])), *paragraphs(SHARES + more)]
    return lines


def _section(session: Session, comparison: Comparison) -> Section:
    rows = _rows(session, comparison)
    section = Section("Choices", [_verdict(session, comparison, len(rows))], beside_list=bool(rows))
    if rows:
        section.texts += [f"A is {comparison.a}, and B is {comparison.b}. {SHARES}", CAVEAT]
        section.pictures = [Picture("choices", {"comparison": comparison.name})]
        section.tables = {"Choices": _listing(rows)} | _lines(_examples(session, comparison, rows, 1), rows)
    return section


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison and _tested(session, comparison):
        yield _section(session, comparison)


def methods(session: Session, comparison: Comparison | None) -> Iterator[str]:
    if comparison and (tested := _tested(session, comparison)):
        yield (
            "To find choices of wording, we paired expressions of up to four words that have like contexts in the "
            "pooled space (Khodak et al. 2018) and like adjacent words, and are seldom coordinated. We tested the "
            f"{counted(tested, 'pair')} that were most alike and on which the {sentences.units(comparison)} disagreed "
            "most, whatever their side (Bourgon et al. 2010). The statistic was one expression's share of the two in "
            "each article, under the same design as the context test. A pair that repeats a stronger one counted as a "
            "test but not as a finding in Benjamini and Hochberg's correction, as did a doubtful pair unless one word "
            "made up for the other."
        )


def _by_word(session: Session, comparison: Comparison) -> dict[str, list[dict[str, Any]]]:
    found: dict[str, list[dict[str, Any]]] = {}
    for row in _rows(session, comparison):
        for words in (row["word_a"], row["word_b"]):
            for word in {*words.split(), words.replace(" ", "_")}:
                found.setdefault(word, []).append(row)
    return found


def about_words(session: Session, comparison: Comparison, words: list[str]) -> Iterator[tuple[str, Section]]:
    by_word = _by_word(session, comparison)
    if not (found := {word: by_word[word] for word in words if word in by_word}):
        return
    examples = _examples(session, comparison, [row for rows in found.values() for row in rows], 3)
    for word, rows in found.items():
        texts = [f"It is part of a choice. {SHARES}"] + [
            f"In {counted(row['stories'], 'aligned story', 'aligned stories')} A has only “{row['expression_a']}” "
            f"and B only “{row['expression_b']}”; in {row['stories_against']:,} it is the other way round."
            for row in rows
            if row["stories"]
        ]
        tables = {"Choices": _listing(rows)} | _lines(examples, rows)
        yield word, Section("Choices", texts, tables=tables, part="choices")


def word_columns(session: Session, comparison: Comparison) -> Iterator[WordColumn]:
    if found := _by_word(session, comparison):
        pairs = {word: f"{row['word_a']} / {row['word_b']}" for word, (row, *_) in found.items()}
        yield WordColumn(
            "choice", "The alternatives that it is part of: what A prefers, then what B does.", pairs
        )


def _printed(session: Session, frame: DataFrame) -> list[str]:
    if "expression" not in frame:
        return section_lines(_section(session, find_comparison(session, frame.attrs["name"])))
    rows = records_of(frame)
    shown = [name for name in frame if name not in ("low", "high", "p")]
    for row in rows:
        row["share"] = _percent(row["share"], row["low"], row["high"])
    texts = ["A share counts each article once and limits the weight of any group; it has its 95% interval."]
    if "q" in frame and frame["q"].isna().all():
        texts.append(f"Nothing was tested: that takes {MIN_GROUPS} units of evidence on each side.")
    return layout(shown, [[row[name] for name in shown] for row in rows]) + paragraphs("", *texts)


def _printed_phrases(session: Session, frame: DataFrame) -> list[str]:
    if frame.empty:
        return paragraphs(f"No run of words keeps together in {MIN_ARTICLES} articles or more.")
    lines = layout(list(frame), frame.head(PHRASES_SHOWN).astype(object).to_numpy().tolist())
    if len(frame) > PHRASES_SHOWN:
        lines.append(f"… and {len(frame) - PHRASES_SHOWN:,} more. --format csv prints all.")
    return lines


PRINTED = {"choices": _printed, "phrases": _printed_phrases}
