"""Figures of a similarity test: r against pairs omitted, and human scores beside cosines."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lexhouse.report import sentences
from lexhouse.report.figures.canvas import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PALE,
    PURPLE,
    SKY,
    VERMILION,
    Drawing,
    FigureKind,
    nothing,
    short,
)
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.records import Evaluation, find_evaluation, stored_evaluations
from lexhouse.warehouse.session import Session

COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X")  # one more than the colours, so that 42 spaces look different
PAIRS_NAMED = 70
NO_CORRELATION = "No space has a correlation: each gives every pair the same cosine."


def _steps(session: Session, evaluation: Evaluation, spaces: Sequence[str]) -> Any:
    return session.frame(
        """from evaluations where run_id = ? and space in ? and pearson is not null
           order by omitted, pearson desc, space""",
        evaluation.run_id,
        list(spaces or evaluation.spaces),
    )


def _ticks(first: int, last: int) -> list[int]:
    """Both ends, so that the most and the fewest pairs can be read, and round numbers well between them."""
    room = (last - first) / 9
    between = MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]).tick_values(first, last)
    return sorted({first, last, *(round(tick) for tick in between if first + room < tick < last - room)})


def omissions(session: Session, evaluation: Evaluation, spaces: Sequence[str] = ()) -> Drawing:
    """A line per space. Of many, those that lead at some step are named, and the rest are grey."""
    steps = _steps(session, evaluation, spaces)
    if steps.empty:
        return nothing(NO_CORRELATION)
    best, total = steps.drop_duplicates("omitted"), int(steps["omitted"][0] + steps["pairs"][0])
    leaders = [best["space"][0], *best["space"].value_counts().index, *steps["space"]]
    named = list(dict.fromkeys(leaders))[: len(spaces) or len(COLOURS)]
    lines = dict(list(steps.groupby("space")))
    columns = 2 if max(map(len, named)) <= 24 else 1

    def draw(figure: Figure, axes: Axes) -> None:
        keys: list[tuple[Any, str]] = []
        for at, (space, colour, marker) in enumerate(zip(named, cycle(COLOURS), cycle(MARKERS))):
            every = max(1, len(best) // 7)
            (line,) = axes.plot(lines[space]["omitted"], lines[space]["pearson"], color=colour, marker=marker,
                                ms=2.6, markevery=(at % every, every), zorder=3 - at / 1000)  # fmt: skip
            keys.append((line, short(space, 48)))
        others = [
            axes.plot(line["omitted"], line["pearson"], color="#b5b5b5", linewidth=0.4, zorder=1.5,
                      marker="_" if len(best) == 1 else "")[0]
            for space, line in lines.items() if space not in named
        ]  # fmt: skip
        if others:
            keys.append((others[0], counted(len(others), "other space")))
        interval = best["omitted"], best["ci_low"], best["ci_high"]
        band = (
            axes.fill_between(*interval, color="#e3edf5", linewidth=0)
            if len(best) > 1
            else axes.vlines(*interval, color="#e3edf5", linewidth=6, zorder=1)
        )
        keys.append((band, "95% interval" + " of the best" * (len(lines) > 1)))
        axes.set_xticks(_ticks(best["omitted"].min(), best["omitted"].max()))
        top = axes.secondary_xaxis("top")
        top.set_xticks(axes.get_xticks(), [f"{total - tick:.0f}" for tick in axes.get_xticks()])
        top.set_xlabel("Pairs left")
        axes.set_xlabel(f"Pairs of {short(evaluation.test)} omitted, rarest words first")
        axes.set_ylabel("Pearson r with human scores")
        _legend_on_top(figure, keys, columns)

    height = 2.7 + 0.13 * math.ceil((len(named) + 2) / columns)
    return Drawing(draw, height=height, notes=sentences.labels_of_test(evaluation.test))


def pairs(session: Session, evaluation: Evaluation, spaces: Sequence[str] = ()) -> Drawing:
    """The pairs that were scored. A cosine of 0 is put at the bottom of the human scale, and 1 at its top."""
    steps = _steps(session, evaluation, spaces)
    if steps.empty:
        return nothing(NO_CORRELATION)
    first = steps[steps["omitted"] == steps["omitted"][0]].head(len(spaces) or 1)
    query = "select min(human), max(human) from pair_scores where run_id = ?"
    lowest, highest = session.rows(query, evaluation.run_id)[0]
    low, high = math.floor(lowest), math.ceil(highest)
    scores = session.frame(
        """from pair_scores where run_id = ?
           qualify bool_and(cosine is not null) over (partition by word_1, word_2)
           order by human, word_1, word_2""",
        evaluation.run_id,
    )
    shown = [scores[scores["space"] == space] for space in first["space"]]
    places, is_named = np.arange(len(shown[0])), len(shown[0]) <= PAIRS_NAMED
    scaled = f"{low} + " * (low != 0) + f"{high - low} × cosine"

    def draw(figure: Figure, axes: Axes) -> None:
        human, size = shown[0]["human"], 2.8 if is_named else 1.6
        if is_named and len(shown) == 1:
            axes.hlines(places, human, low + (high - low) * shown[0]["cosine"], color=PALE, linewidth=0.6)
        (line,) = axes.plot(human, places, color=INK, marker="|" if is_named else "", markersize=4, zorder=3)
        keys = [(line, "human score")]
        for own, row, colour, marker in zip(shown, first.itertuples(), cycle(COLOURS), cycle(MARKERS)):
            (dots,) = axes.plot(low + (high - low) * own["cosine"], places, color=colour, marker=marker,
                                markersize=size, markeredgewidth=0, linestyle="")  # fmt: skip
            interval = f"r = {row.pearson:.2f} ({row.ci_low:.2f} to {row.ci_high:.2f})".replace("-", "−")
            keys.append((dots, f"{short(row.space, 32)}, {interval}"))
        if is_named:
            names = zip(shown[0]["word_1"], shown[0]["word_2"], strict=True)
            axes.set_yticks(places, [f"{short(one, 14)} – {short(other, 14)}" for one, other in names])
            axes.set_ylim(-0.8, len(places) - 0.2)
            axes.tick_params(axis="y", length=0)
        else:
            axes.set_ylabel("Pairs, in order of human score")
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.grid(axis="x", color="#e8e8e8", linewidth=0.4)
        axes.set_axisbelow(True)
        axes.set_xlabel(f"Human score, and {scaled}")
        _legend_on_top(figure, keys, 1)

    total = int(first["pairs"].iloc[0] + first["omitted"].iloc[0])
    notes = [f"{len(places)} of the {total} pairs of {short(evaluation.test)}; 95% intervals."]
    height = (0.75 + 0.1 * len(places) if is_named else 3) + 0.13 * len(shown)
    return Drawing(draw, height=height, notes=notes + sentences.labels_of_test(evaluation.test))


def _legend_on_top(figure: Figure, keys: list[tuple[Any, str]], columns: int) -> None:
    figure.legend(*zip(*keys, strict=True), loc="outside upper center", ncols=columns)


def _of_test(
    read: Callable[..., Drawing],
    session: Session,
    test: str | None = None,
    space: Sequence[str] = (),
    run: int | None = None,
) -> Drawing:
    """Of the evaluation with the id `run`, or else the latest of this test and these spaces."""
    named = [each for each in stored_evaluations(session) if str(each.run_id) == str(run)]
    evaluation = named[0] if named else find_evaluation(session, test, space)
    return replace(read(session, evaluation, space), is_stale=evaluation.is_stale)


FIGURES = [
    FigureKind(read.__name__, caption, partial(_of_test, read), ["test", "space", "run"])
    for read, caption in (
        (
            omissions,
            "Correlation with the human scores as rare words are omitted. Fewer pairs, wider interval.",
        ),
        (pairs, "Each pair's human score beside the scaled cosine of the best space."),
    )
]
