"""What `evaluate` and `grid` print."""

from collections.abc import Sequence
from typing import Any

from lexhouse.report.comparison_text import paragraphs
from lexhouse.report.table import layout
from lexhouse.warehouse.session import Session

STEPS_SHOWN = 8


def evaluations(session: Session, run_ids: Sequence[int], with_intervals: bool) -> list[str]:
    return [line for run_id in dict.fromkeys(run_ids) for line in _one_test(session, run_id, with_intervals)][
        :-1
    ]


def _one_test(session: Session, run_id: int, with_intervals: bool) -> list[str]:
    rows = session.records("from evaluations where run_id = ? order by omitted, pearson desc, space", run_id)
    first = [row for row in rows if row["omitted"] == rows[0]["omitted"]]
    pairs, total = first[0]["pairs"], first[0]["pairs"] + first[0]["omitted"]
    lines = paragraphs(
        f"{first[0]['test']}: {pairs} of {total} pairs ({pairs / total:.0%})"
        + ", those that every space has" * (len(first) > 1)
        + "."
    )
    missing = session.column(
        """select distinct word from (select unnest([word_1, word_2]) as word, unnest([n_1, n_2]) as n
                                      from pair_scores where run_id = ?) where n is null order by 1""",
        run_id,
    )
    unscored = session.column(
        """select distinct word_1 || '–' || word_2 from pair_scores
           where run_id = ? and cosine is null and n_1 + n_2 is not null order by 1""",
        run_id,
    )
    for label, items in (("Missing words", missing), ("Pairs without two distinct vectors", unscored)):
        if items:
            more = f" and {len(items) - 40} more" if items[40:] else ""
            lines += paragraphs(f"{label}: {', '.join(items[:40])}{more}.")
    if with_intervals:
        scores = [
            (
                row["space"],
                _score(row["pearson"]),
                _interval(row, "ci"),
                _score(row["spearman"]),
                _interval(row, "spearman"),
            )
            for row in first
        ]
        lines += ["", *layout(["space", "pearson", "95% interval", "spearman", "95% interval"], scores)]
    steps = sorted({row["omitted"] for row in rows})
    shown = sorted({steps[round(at * (len(steps) - 1) / (STEPS_SHOWN - 1))] for at in range(STEPS_SHOWN)})
    by_step = {(row["space"], row["omitted"]): row for row in rows}

    def marked(row: dict[str, Any]) -> str:
        return _score(row["pearson"]) + (
            " " if len(first) == 1 else "*" if row["is_best"] else "=" if row["is_tied"] else " "
        )

    grid = [["pairs left", *(f"{total - step} " for step in shown)]]
    grid += [[row["space"], *(marked(by_step[row["space"], step]) for step in shown)] for row in first]
    best = [next((row for row in rows if row["omitted"] == step and row["is_best"]), None) for step in shown]
    for label, end in (("95% interval from", "ci_low"), ("to", "ci_high")):
        grid.append(
            [
                ("best's " if len(first) > 1 and end == "ci_low" else "") + label,
                *(_score(row and row[end]) + " " for row in best),
            ]
        )
    header = ["space", *(f"o-{step} " for step in shown)]
    lines += ["", "Pearson r as the rarest words are omitted:", *layout(header, grid, header[1:])]
    if len(first) > 1:
        lines += paragraphs("* the best; = cannot be told from the best (paired bootstrap, 95%).")
    return [
        *lines,
        *paragraphs(f'All {len(steps)} steps: lexhouse sql "from evaluations where run_id = {run_id}"'),
        "",
    ]


def _score(r: Any) -> str:
    return "n/a" if r is None else f"{r:.2f}"


def _interval(row: dict[str, Any], prefix: str) -> str:
    return f"{_score(row[prefix + '_low'])} to {_score(row[prefix + '_high'])}"
