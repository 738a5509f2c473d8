"""Spaces against human judgement."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexhouse.report.columns import layout, paragraphs
from lexhouse.report.sections import Picture, Section
from lexhouse.report.sentences import KRCMAR, joined, labels_of_test, software
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.records import Comparison, Evaluation, stored_evaluations
from lexhouse.warehouse.session import Listing, Session

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 90
STEPS_SHOWN, IN_REPORT = 8, 6
FEWEST_TO_RANK = 10  # pairs
METHODS = {
    "skipgram": "skip-gram",
    "hal": "HAL",
    "coals": "COALS (Rohde, Gonnerman and Plaut 2005)",
    "lsa": "LSA",
    "ppmi": "PPMI (Levy, Goldberg and Dagan 2015)",
    "imported": "imported vectors",
}


def sections(session: Session, _: Comparison | None) -> Iterator[Section]:
    stored = stored_evaluations(session)
    for evaluation, title in zip(stored, _titles(stored[:IN_REPORT]), strict=False):
        rows = session.records(
            "from evaluations where run_id = ? qualify omitted = min(omitted) over () order by pearson desc, space",
            evaluation.run_id,
        )
        texts = [_verdict(rows), *labels_of_test(evaluation.test)]
        if stored[IN_REPORT:] and evaluation is stored[IN_REPORT - 1]:
            left_out = counted(len(stored) - IN_REPORT, "earlier evaluation")
            texts.append(f"Not shown: {left_out}. `lexhouse export evaluations` has them all.")
        yield Section(
            title,
            texts,
            [Picture(kind, {"run": evaluation.run_id}) for kind in ("omissions", "pairs")],
            {"Before any word is omitted": _scores(rows)},
            evaluation.is_stale,
        )


def _titles(evaluations: list[Evaluation]) -> list[str]:
    """Evaluations on one test are told apart by their spaces, and failing that by their runs."""

    def choices(each: Evaluation) -> list[str]:
        spaces = joined(each.spaces) if len(each.spaces) <= 2 else counted(len(each.spaces), "space")
        return [each.test, f"{each.test}, {spaces}", f"{each.test}, {spaces} (run {each.run_id})"]

    times = Counter(title for each in evaluations for title in choices(each))
    return [f"Similarity: {next(t for t in choices(each) if times[t] == 1)}" for each in evaluations]


def _can_rank(rows: list[dict[str, Any]]) -> bool:
    """Whether one step's rows are of several spaces, on enough pairs to name a best one."""
    return len(rows) > 1 and rows[0]["pairs"] >= FEWEST_TO_RANK and any(row["is_best"] for row in rows)


def _verdict(rows: list[dict[str, Any]]) -> str:
    """One step's result, from its rows with the highest Pearson correlation first."""
    first, pairs = rows[0], counted(rows[0]["pairs"], "pair")
    score = f"r = {_score(first['pearson'])} on {pairs} (95% interval {_interval(first, 'ci')})"
    if len(rows) == 1:
        return f"The cosines of {first['space']} agree with human judgement at {score}."
    if not _can_rank(rows):
        return f"The {len(rows)} spaces share only {pairs} that can be scored, which cannot tell them apart."
    best = f"Of {len(rows)} spaces, {first['space']} agrees best with human judgement, at {score}."
    tied = [row["space"] for row in rows[1:] if row["is_tied"] or row["is_best"]]
    if len(tied) == len(rows) - 1:
        return f"The {len(rows)} spaces cannot be told apart. The highest score is that of {first['space']}: {score}."
    if not tied:
        return f"{best} It is ahead of every other by more than chance."
    return (
        f"{best} It cannot be told from {joined(tied) if len(tied) <= 4 else f'{len(tied)} of the others'}."
    )


def _scores(rows: list[dict[str, Any]]) -> Listing:
    """The result stands beside the space, where no screen or paper cuts it off."""
    figures = {
        "Pearson": "pearson",
        "95% from": "ci_low",
        "to": "ci_high",
        "Spearman": "spearman",
        "pairs": "pairs",
    }
    if not _can_rank(rows):
        return Listing(["space", *figures], [(row["space"], *map(row.get, figures.values())) for row in rows])
    results = ["best" if row["is_best"] else "tied" if row["is_tied"] else "behind" for row in rows]
    return Listing(
        ["space", "result", *figures],
        [
            (row["space"], result, *map(row.get, figures.values()))
            for row, result in zip(rows, results, strict=True)
        ],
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
    whose = "the original" if evaluation.test == "rg-cs" else "its"
    said = [
        f"We scored {counted(len(spaces), 'semantic space')} by the Pearson correlation of cosines with the "
        f"human scores of {evaluation.test}, on the {pairs} of {whose} {pairs + omitted} pairs that "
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
            " " if not _can_rank(first) else "*" if row["is_best"] else "=" if row["is_tied"] else " "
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
    if _can_rank(first):
        lines += paragraphs("* the best; = cannot be told from the best (paired bootstrap, 95%).")
    lines += paragraphs(_verdict(first))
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
