"""Counting alternatives that the user names, by side or by fields."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.design.groups import ARTICLE, choose_groups
from lexhouse.analysis.design.shares import shares_in
from lexhouse.analysis.design.table import Design, field_values
from lexhouse.analysis.wording.preferences import article_shares, bounded, compare_preferences, on_side
from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note
from lexhouse.settings import Evidence, Words, split_at_commas, take
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.queries import concordance
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import choose_articles, member_ids

REPRINT = 12  # tokens on each side that two uses share, for them to be one
COLUMNS = ["expression", "n", "articles", "share", "low", "high", "groups"]


def count_choices(session: Session, expressions: Sequence[str], options: Mapping[str, Any]) -> pd.DataFrame:
    """A row per expression and side, or per expression and values of the fields `by`. `options` are the verb's."""
    expressions, by = list(dict.fromkeys(expressions)), split_at_commas(options["by"])
    if len(expressions) < 2:
        raise LexhouseError(
            'Give two or more different expressions, each in quotes: "illegal immigrant*" "undocumented*".'
        )
    for field in by:
        subcorpora.check_field(session, field)
    if not by and not session.value("select count(*) from comparisons"):
        raise LexhouseError(
            "There is no comparison yet. Pass --by FIELD, or make one with `lexhouse compare A B`."
        )
    comparison = find_comparison(session, options["comparison"]) if options["comparison"] or not by else None
    settled = comparison.settings if comparison else {}
    evidence, unit = take(Evidence, settled, options), take(Words, settled, options).unit
    ids, design = _design(session, comparison, options)
    uses = _uses(session, ids, expressions, unit, evidence)
    for at in sorted(set(range(len(expressions))) - set(uses["expression"])):
        note(f'"{expressions[at]}" is not in these articles, or only inside a longer alternative.')
        concordance.note_unknown_words(session, expressions[at], unit)
    if comparison and not by:
        table = _by_side(design, uses, expressions, settled.get("seed", 1))
        table.insert(1, "subcorpus", table["side"].map(comparison.side))
        return table
    # A field may have the name of one of our columns.
    cells = pd.DataFrame(
        {field + "_" * (field in COLUMNS): field_values(session, ids, field) for field in by}
    )
    return _by_fields(design, uses, expressions, cells)


def _design(
    session: Session, comparison: Comparison | None, options: Mapping[str, Any]
) -> tuple[NDArray[np.int32], Design]:
    """The articles of the subcorpus, among the comparison's if there is one, with that comparison's weights."""
    ids, asked = (
        member_ids(session, subcorpora.resolve_optional(session, options["subcorpus"])),
        options["group_by"],
    )
    if asked not in (None, ARTICLE):
        subcorpora.check_field(session, asked)
    rows = pd.DataFrame({"article_id": ids, "side": "a", "weight": 1.0})
    if comparison:
        query = (
            "select article_id, side, coalesce(weight, 1) as weight from designs where run_id = ? order by 1"
        )
        rows = session.frame(query, comparison.run_id).loc[lambda each: each["article_id"].isin(ids)]
        if rows["side"].nunique() < (1 if options["by"] else 2):
            raise LexhouseError(f'A side of "{comparison.name}" has no articles there.')
        ids, asked = rows["article_id"].to_numpy(np.int32), asked or comparison.group_by or ARTICLE
    field, groups = choose_groups(session, ids, [np.ones(len(ids), bool)], asked)
    sources = pd.Categorical(field_values(session, ids, "source"))
    return ids, Design((rows["side"] == "b").to_numpy(), sources, rows["weight"].to_numpy(), groups, field)


def _uses(
    session: Session, ids: NDArray[np.int32], expressions: Sequence[str], unit: str, evidence: Evidence
) -> pd.DataFrame:
    """article (an index into `ids`), expression (its index) and line (a hash) for each use, the earliest first.

    A match inside a longer one is not a use, so that "immigrants" can stand beside "illegal immigrants".
    """
    matches = " union all ".join(
        f"select {at} as expression, * from {concordance.hits(session, each, None, unit, evidence.voice)}"
        for at, each in enumerate(expressions)
    )
    choose_articles(session, ids)
    return session.frame(
        f"""with matches as materialized (from ({matches}) semi join chosen using (article_id)),
            uses as materialized (
                select m.expression, m.article_id, m.position, m.length from matches m
                anti join matches o on o.article_id = m.article_id and o.position <= m.position
                    and o.position + o.length >= m.position + m.length
                    and (o.length > m.length or o.expression < m.expression)
                anti join (from boilerplate_spans where not ?) s on s.article_id = m.article_id
                    and m.position between s.first_position and s.last_position
            )
            select place as article, expression, hash(left_context, keyword, right_context) as line
            from uses join concordance('uses', {REPRINT}) using (article_id, position, length)
            join chosen using (article_id) join articles using (article_id)
            order by published, article_id, position""",
        evidence.keep_boilerplate,
    )


def _counts(uses: pd.DataFrame, articles: int, expressions: int) -> tuple[csr_array, csr_array]:
    """(articles, expressions): the uses of each without reprints, and in each column the uses of all."""
    first = uses.drop_duplicates("line")
    counts = csr_array(
        (np.ones(len(first)), (first["article"], first["expression"])), (articles, expressions)
    )
    return counts, csr_array(counts @ np.ones((expressions, expressions)))


def _with_counts(shares: pd.DataFrame, uses: pd.DataFrame, expressions: Sequence[str]) -> pd.DataFrame:
    n, articles = (
        np.bincount(each["expression"], minlength=len(expressions))
        for each in (uses, uses.drop_duplicates(["article", "expression"]))
    )
    return shares.assign(expression=expressions, n=n, articles=articles)[COLUMNS]


def _by_side(design: Design, uses: pd.DataFrame, expressions: Sequence[str], seed: int) -> pd.DataFrame:
    tests = compare_preferences(design, *_counts(uses, len(design.in_b), len(expressions)), seed)
    sides = {
        side: _with_counts(on_side(tests, side), uses[own[uses["article"]]], expressions).join(
            tests[["p", "q"]]
        )
        for side, own in (("a", ~design.in_b), ("b", design.in_b))
    }
    return pd.concat(sides, names=["side"]).reset_index("side").reset_index(drop=True)


def _by_fields(
    design: Design, uses: pd.DataFrame, expressions: Sequence[str], cells: pd.DataFrame
) -> pd.DataFrame:
    """`cells` has each article's values. Reprints count once in each cell, since each outlet did print them."""
    design, parts = replace(design, weights=np.ones(len(cells))), []
    keys = [cells[field].to_numpy()[uses["article"]] for field in cells]
    for values, own in uses.groupby(keys, dropna=False, sort=False):
        chosen = np.isin(np.arange(len(cells)), own["article"])
        shares = shares_in(design, chosen, *article_shares(*_counts(own, len(cells), len(expressions))))
        part = _with_counts(bounded(shares), own, expressions)
        parts.append(part.assign(**dict(zip(cells, values, strict=True))))
    table = pd.concat(parts) if parts else pd.DataFrame(columns=[*cells, *COLUMNS])

    def in_order(column: pd.Series) -> pd.Series:
        numbers = pd.to_numeric(column, errors="coerce")
        return numbers if numbers.count() == column.count() else column

    return table.sort_values(list(cells), key=in_order, kind="stable", ignore_index=True)[[*cells, *COLUMNS]]
