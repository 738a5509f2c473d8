"""The report's table of words: a row for each tested word, and details for the leading ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lexhouse.runtime.arrays import nearest, unit_rows
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spaces import Space, read_space

# A word's details take about 3 kB, and the page should fit in an email.
DETAILED, NAMES_FIRST = 1500, 200
NEIGHBOURS, BLOCK = 5, 128
CONTEXT_LETTERS = 110


@dataclass
class WordTable:
    """Rows are lists, to keep the page small. `page/report.js` names their parts."""

    columns: list[str]
    rows: list[list[Any]]
    collocates: list[tuple[Any, ...]]
    lines: list[tuple[Any, ...]]
    detailed: list[str]
    spaces: list[Space]

    def for_page(self) -> dict[str, Any]:
        before, after = (nearest_words(space, self.detailed) for space in self.spaces)
        details: dict[str, Any] = {
            word: {
                "collocates": [[], []],
                "lines": [[], []],
                "neighbors": [before.get(word, []), after.get(word, [])],
            }
            for word in self.detailed
        }
        for part, rows in (("collocates", self.collocates), ("lines", self.lines)):
            for word, side, *rest in rows:
                details[word][part][side == "b"].append(rest)
        # Pairs, not an object: a word may be "__proto__".
        return {"columns": self.columns, "rows": self.rows, "details": list(details.items())}


def read_words(session: Session, comparison: Comparison) -> WordTable:
    name = comparison.name
    rows = session.rows(
        """select word, kind, rank, effect, z, q, is_finding(q) as differs, n_a, n_b, articles_a, articles_b,
                  phrase, phrase_side, rests_on
           from differences join comparison_counts using (comparison, word)
           where comparison = ? order by rank, z desc, word""",
        name,
    )
    columns = [column[0] for column in session.connection.description]
    detailed = session.column(
        """select word from differences where comparison = ?
           order by kind = 'name' and is_finding(q)
                        and row_number() over (partition by kind order by z desc) <= ? desc,
                    rank, z desc, word
           limit ?""",
        name,
        NAMES_FIRST,
        DETAILED,
    )
    collocates = session.rows(
        """select word, side, collocate, articles_a, articles_b from distinctive_collocates
           where comparison = ? and word in (select unnest(?::varchar[])) order by word, side, rank""",
        name,
        detailed,
    )
    lines = session.rows(
        """select word, side, right(left_context, $3), keyword, left(right_context, $3), source,
                  left(published::varchar,
                       case published_precision when 'year' then 4 when 'month' then 7 else 10 end)
           from typical_lines($1, $2::varchar[])
           join (select article_id, published_precision from articles) using (article_id)
           order by word, side, rank""",
        name,
        detailed,
        CONTEXT_LETTERS,
    )
    spaces = [read_space(session, space) for space in (comparison.space_before, comparison.space_after)]
    rounded = [[float(f"{cell:.8g}") if isinstance(cell, float) else cell for cell in row] for row in rows]
    return WordTable(columns, rounded, collocates, lines, detailed, spaces)


def nearest_words(space: Space, words: list[str]) -> dict[str, list[tuple[str, float]]]:
    """The nearest words by cosine, for those of `words` that the space has."""
    row_of, unit = {word: row for row, word in enumerate(space.words)}, unit_rows(space.vectors)
    rows, found = np.array([row_of[word] for word in words if word in row_of], int), {}
    for block in np.array_split(rows, len(rows) // BLOCK + 1):
        for row, others, cosines in zip(block, *nearest(unit, block, NEIGHBOURS), strict=True):
            found[space.words[row]] = [
                (space.words[other], round(float(cosine), 2))
                for other, cosine in zip(others, cosines, strict=True)
            ]
    return found
