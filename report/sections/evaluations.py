"""Spaces against human judgement."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexhouse.report.columns import layout, paragraphs
from lexhouse.report.sections import Picture, Section
from lexhouse.report.sentences import KRCMAR, joined, labels_of_test, software
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.records import Comparison, Evaluation, stored_evaluations
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 90
STEPS_SHOWN, IN_REPORT = 8, 6
METHODS = {
    "skipgram": "skip-gram",
    "hal": "HAL",
    "coals": "COALS (Rohde, Gonnerman and Plaut)",
    "lsa": "LSA",
    "ppmi": "PPMI (Levy, Goldberg and Dagan 2015)",
    "imported": "imported vectors",
}


def sections(session: Session, _: Comparison | None) -> Iterator[Section]:
    scores = """select space, pairs, pearson as "Pearson", ci_low as "95% from", ci_high as "to",
                       spearman as "Spearman",
                       case when count(*) over (partition by omitted) = 1 then '' when is_best then 'best'
                            when is_tied then 'tied with the best' else '' end as " "
                from evaluations where run_id = ?
                qualify omitted = min(omitted) over () order by pearson desc, space"""
    stored = stored_evaluations(session)
    for evaluation in stored[:IN_REPORT]:
        texts = [
            f"{counted(len(evaluation.spaces), 'space')} against human judgement.",
            *labels_of_test(evaluation.test),
        ]
        if stored[IN_REPORT:] and evaluation is stored[IN_REPORT - 1]:
            left_out = counted(len(stored) - IN_REPORT, "earlier evaluation")
            texts.append(f"Not shown: {left_out}. `lexhouse export evaluations` has them all.")
        yield Section(
            f"Similarity: {evaluation.test}",
            texts,
            [Picture(kind, {"run": evaluation.run_id}) for kind in ("omissions", "pairs")],
            {"Before any word is omitted": session.listing(scores, evaluation.run_id)},
            evaluation.is_stale,
        )


def methods(session: Session, _: Comparison | None) -> list[str]:
    return [_method(session, evaluation) for evaluation in stored_evaluations(session)[:IN_REPORT]]


def _method(session: Session, evaluation: Evaluation) -> str:
    spaces = evaluation.spaces
    used = session.column("select distinct method from spaces where space in ?", spaces)
    pairs, omitted = session.rows(
        "select max(pairs), min(omitted) from evaluations where run_id = ?", evaluation.run_id
    )[0]
    is_several, built = len(spaces) > 1, joined([METHODS.get(each, each) for each in sorted(used)])
    said = [
        f"We scored {counted(len(spaces), 'semantic space')} by the Pearson correlation of cosines with the "
        f"human scores of {evaluation.test}, on the {pairs} of its {pairs + omitted} pairs that "
        f"{'every' if is_several else 'the'} space covered, using "
        f"{software(session, evaluation.run_id)}.",
        f"The {'spaces were' if is_several else 'space was'} built with {built}.",
        f"Following {KRCMAR}, we then omitted the rarest word with its pairs and scored again, while at "
        "least 10 pairs remained. The 95% intervals are by Fisher's z.",
    ]
    if is_several:
        said.append("Each space was compared with the best by a paired bootstrap of 1,000 resamples.")
    return " ".join(said + labels_of_test(evaluation.test))


def _printed(session: Session, rows: DataFrame, with_intervals: bool) -> list[str]:
    return [
        line for run_id in rows["run_id"].unique() for line in _one_test(session, run_id, with_intervals)
    ][:-1]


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


PRINTED = {
    "evaluate": lambda session, rows: _printed(session, rows, with_intervals=True),
    "grid": lambda session, rows: _printed(session, rows, with_intervals=False),
}
