"""Precision and recall of alignment where a field names the true story, and its rate on pairs a year apart."""

from itertools import combinations

import numpy as np
from common import header, parser, row, warehouse

from lexhouse.etl import alignment
from lexhouse.settings import Alignment, Words
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.text import read_text


def against_truth(wh, field):
    found = right = true = 0
    for a, b in combinations(wh.sql("select distinct source from articles order by 1")["source"], 2):
        wh.align(a, b)
        pairs = f"from articles a, articles b where a.source = '{a}' and b.source = '{b}'"
        same = f"(a.meta ->> '{field}') = (b.meta ->> '{field}')"
        aligned = "(a.article_id, b.article_id) in (select (article_a, article_b) from alignments)"
        counts = wh.sql(
            f"select sum(({aligned})::int), sum(({aligned} and {same})::int), sum(({same})::int) {pairs}"
        )
        found, right, true = np.add((found, right, true), counts.iloc[0].to_numpy(int))
    header("Pairs found", "Precision", "Recall")
    row(found, right / found, right / true)


def a_year_apart(wh, a, b):
    with Database(wh.path).read() as session:
        query = """select article_id, published - date '1970-01-01' from articles
                   semi join members(?) using (article_id) where published_precision = 'day' order by 1"""
        (ids_a, days_a), (ids_b, days_b) = (session.arrays(query, side) for side in (a, b))
        text = read_text(
            session, np.r_[ids_a, ids_b], Words(open_class=True), boilerplate=False, titles=False
        )
    found = alignment.similar_pairs(
        alignment.tf_idf(text), np.r_[days_a + 365.0, days_b], len(ids_a), Alignment.days, Alignment.threshold
    )
    ordered = np.sort(days_b)
    near = np.searchsorted(ordered, days_a + 365 + Alignment.days, "right") - np.searchsorted(
        ordered, days_a + 365 - Alignment.days
    )
    header("Pairs a year apart", "Reach the threshold")
    row(near.sum(), f"{sum(len(pairs[0]) for pairs in found) / near.sum():.3%}")


def main():
    options = parser(__doc__)
    options.add_argument("--story", help="The field that is equal for articles on one event.")
    options.add_argument("--sides", nargs=2)
    given = options.parse_args()
    with warehouse(given.corpus) as wh:
        if given.story:
            against_truth(wh, given.story)
        if given.sides:
            a_year_apart(wh, *given.sides)


if __name__ == "__main__":
    main()
