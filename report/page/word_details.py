"""The report's table of words: a row for each tested word, and details for the leading ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spaces import Space, read_space

# A word's details take about 3 kB, and the page should fit in an email.
DETAILED, NAMES_FIRST = 1500, 200
NEIGHBOURS, BLOCK = 5, 128
CONTEXT_LETTERS = 110


@dataclass
class Words:
    """Rows are lists, to keep the page small. `page/report.js` names their parts."""

    columns: list[str]
    rows: list[list[Any]]
    collocates: list[tuple[Any, ...]]
    lines: list[tuple[Any, ...]]
    detailed: list[str]
    spaces: list[Space]

    def for_page(self) -> dict[str, Any]:
        before, after = (nearest(space, self.detailed) for space in self.spaces)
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


def read_words(session: Session, about: dict[str, Any]) -> Words:
    name = about["comparison"]
    rows = session.rows(
        """select word, kind, rank, effect, z, q, q < 0.05 as differs, n_a, n_b, articles_a, articles_b,
                  phrase, phrase_side, rests_on
           from differences join comparison_counts using (comparison, word)
           where comparison = ? order by rank, z desc, word""",
        name,
    )
    columns = [column[0] for column in session.connection.description]
    detailed = session.column(
        """select word from differences where comparison = ?
           order by kind = 'name' and q < 0.05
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
    spaces = [read_space(session, about[stage]) for stage in ("space_before", "space_after")]
    rounded = [[float(f"{cell:.8g}") if isinstance(cell, float) else cell for cell in row] for row in rows]
    return Words(columns, rounded, collocates, lines, detailed, spaces)


def nearest(space: Space, words: list[str]) -> dict[str, list[tuple[str, float]]]:
    """The nearest words by cosine, for those of `words` that the space has."""
    row_of = {word: row for row, word in enumerate(space.words)}
    rows = [row_of[word] for word in words if word in row_of]
    unit = space.vectors / np.linalg.norm(space.vectors, axis=1, keepdims=True).clip(1e-30)
    found: dict[str, list[tuple[str, float]]] = {space.words[row]: [] for row in rows}
    for first in range(0, len(rows), BLOCK):
        block = rows[first : first + BLOCK]
        cosines, each = unit[block] @ unit.T, np.arange(len(block))
        cosines[each, block] = -np.inf
        for _ in range(min(NEIGHBOURS, len(unit) - 1)):  # for so few, faster than partitioning
            best = cosines.argmax(1)
            for row, other, cosine in zip(block, best, cosines[each, best].tolist(), strict=True):
                found[space.words[row]].append((space.words[other], round(cosine, 2)))
            cosines[each, best] = -np.inf
    return found
