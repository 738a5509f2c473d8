"""Figures with a point or a label per word: differences, keywords, clouds, shifts and hotspots."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from lexhouse.errors import LexhouseError
from lexhouse.report import sentences
from lexhouse.report.figures.canvas import (
    BLUE,
    COLUMN,
    GREY,
    INK,
    PALE,
    SMALL,
    VERMILION,
    Drawing,
    legend_above,
    nothing,
    of_comparison,
    short,
)
from lexhouse.report.figures.labels import label_points
from lexhouse.runtime.messages import counted
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import find_word

LABELLED, HOTSPOTS_LABELLED = 24, 36
# The effect's axis is linear up to about here and logarithmic beyond, since a few effects dwarf the rest.
LINEAR_EFFECT = 0.01
EFFECT_TICKS = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2)
HOTSPOT_GAP = 0.1
# A cloud is laid out on a grid of this many cells, a column wide.
CLOUD_WIDTH, CLOUD_HEIGHT, CLOUD_MARGIN = 816, 640, 16
PER_POINT = CLOUD_WIDTH / COLUMN / 72
SHADES = ListedColormap(colormaps["viridis"](np.linspace(0.85, 0, 256)))  # its yellow is lost on white
NO_SHIFTS = "The sides share no word that has a vector, so there are no shifts."


def _count_ticks(axis: Any, counts: Any) -> None:
    """Plain numbers on a logarithmic axis."""
    is_wide = counts.max() > 100 * counts.min()
    axis.set_major_locator(LogLocator(subs=(1,) if is_wide else (1, 2, 5), numticks=12))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value >= 1 else "")


def _key(colour: str, marker: str = "o", size: float = 3, **options: Any) -> Line2D:
    return Line2D([], [], color=colour, marker=marker, markersize=size, linestyle="", **options)


def _asked_for(session: Session, comparison: Comparison, points: Any, typed: Sequence[str], why: str) -> Any:
    """The points of the user's words, in that order. `why` says why a word of the comparison may have none."""
    wanted = list(dict.fromkeys(find_word(session, word, comparison) for word in typed))
    if absent := [word for word in wanted if word not in set(points["word"])]:
        raise LexhouseError(f'"{absent[0]}" is not in this figure, because {why}.')
    return points.set_index("word", drop=False).loc[wanted]


def differences(session: Session, comparison: Comparison, words: Sequence[str] = ()) -> Drawing:
    """An unbiased effect falls below 0 by chance alone; such words are drawn at 0."""
    points = session.frame(
        """select word, word || if(rests_on is null, '', '†') as label, total, greatest(effect, 0) as effect,
                  rests_on, case when rank is not null then 'main' when not is_finding(q) then 'none'
                       when kind = 'name' then 'name' else 'other' end as class
           from differences join gaps using (comparison, word) where comparison = ? order by rank, z desc""",
        comparison.name,
    )
    if points.empty:
        return nothing(sentences.verdict(session, comparison))
    classes = (
        ("none", "no difference found", PALE, "o", 1.5),
        ("other", "small effect or function word", GREY, "o", 1.5),
        ("name", "name", VERMILION, "^", 3.5),
        ("main", "main list", BLUE, "o", 3.5),
    )
    named = points[points["class"].isin(["main", "name"])].head(LABELLED)
    if words:
        named = _asked_for(session, comparison, points, words, "it was not tested")

    def draw(figure: Figure, axes: Axes) -> None:
        axes.set_xscale("log")
        axes.set_yscale("asinh", linear_width=LINEAR_EFFECT)
        keys: list[Line2D] = []
        labels: list[str] = []
        for name, label, colour, marker, size in classes:
            if len(part := points[points["class"] == name]):
                is_crowd = len(part) > 300 and name in ("main", "name")
                axes.scatter(part["total"], part["effect"], size / (1 + is_crowd), colour, marker=marker,
                             lw=0, alpha=0.45 if is_crowd else 1, rasterized=len(points) > 2000)  # fmt: skip
                keys.insert(0, _key(colour, marker, markeredgewidth=0, size=3.5))
                labels.insert(0, f"{label} ({len(part):,})")
        for name, _, colour, marker, _ in classes[2:]:  # the named words stand out from a crowd
            part = named[named["class"] == name]
            axes.scatter(part["total"], part["effect"], 7, colour, marker=marker, linewidths=0)
        axes.margins(0.04, 0.07)
        high = max(axes.get_ylim()[1], 2.5 * LINEAR_EFFECT)
        axes.set_ylim(-0.15 * LINEAR_EFFECT, high)
        ticks = [tick for tick in EFFECT_TICKS if tick <= high]
        axes.set_yticks(ticks, [f"{tick:g}" if tick else "≤ 0" for tick in ticks])
        axes.yaxis.set_minor_locator(NullLocator())
        _count_ticks(axes.xaxis, points["total"])
        axes.set(xlabel=f"Occurrences in {short(comparison.a, 20)} and {short(comparison.b, 20)}")
        axes.set(ylabel="Difference in context (effect)")
        legend_above(axes, keys, labels, ncols=2, handlelength=1)
        label_points(figure, axes, named[["label", "total", "effect"]].itertuples(index=False))

    notes = ["† Rests on one source."] * bool(named["rests_on"].notna().any())
    if (points["class"] == "none").all():
        notes.append(f"No tested word has q < {MAX_Q}.")
    return Drawing(draw, height=3.2, notes=notes)


def keywords(session: Session, comparison: Comparison, words: Sequence[str] = ()) -> Drawing:
    """A word that a side lacks is drawn at half an occurrence."""
    points = session.frame(
        """select word, greatest(n_a, 0.5) * 1e6 / size_a as a, greatest(n_b, 0.5) * 1e6 / size_b as b, is_content,
                  case when not is_finding(keyness_q) then 'none' when weighted_log_ratio > 0 then 'a' else 'b' end
                      as more_in
           from keyword_tests join comparison_counts using (comparison, word) join comparison_sizes using (comparison)
           where comparison = ? order by keyness_z desc, word""",
        comparison.name,
    )
    if points.empty:
        return nothing("No word's frequency could be tested.")
    named = (
        points[points["is_content"] & (points["more_in"] != "none")].groupby("more_in").head(LABELLED // 2)
    )
    if words:
        named = _asked_for(session, comparison, points, words, "its frequency was not tested")

    def draw(figure: Figure, axes: Axes) -> None:
        rates, keys, labels = points[["a", "b"]].to_numpy(), [], []
        limits = rates.min() / 1.5, rates.max() * 1.5
        axes.set(xscale="log", yscale="log", xlim=limits, ylim=limits)
        axes.plot(limits, limits, color=GREY, linewidth=0.4)
        for name, colour, marker in (("none", PALE, "o"), ("a", BLUE, "o"), ("b", VERMILION, "s")):
            part = points[points["more_in"] == name]
            size = 1.5 if name == "none" or len(part) > 300 else 4
            axes.scatter(
                part["a"], part["b"], size, colour, marker=marker, lw=0, rasterized=len(points) > 2000
            )
            if name != "none":
                keys.append(_key(colour, marker, markeredgewidth=0))
                labels.append(f"more in {short(comparison.side(name), 14)} ({len(part):,})")
        for axis, side in ((axes.xaxis, "a"), (axes.yaxis, "b")):
            _count_ticks(axis, rates)
            axis.set_label_text(f"Per million words in {short(comparison.side(side))}")
        legend_above(axes, keys, labels, ncols=2, handlelength=1)
        label_points(figure, axes, named[["word", "a", "b"]].itertuples(index=False))

    return Drawing(draw, height=3.4, notes=[f"Coloured words have q < {MAX_Q}, with groups as in the test."])


def cloud(session: Session, comparison: Comparison, side: str) -> Drawing:
    query = "select word, n from top_words where comparison = ? and side = ? order by rank"
    counts = {short(word): n for word, n in session.rows(query, comparison.name, side)}
    if not counts:
        return nothing(f"{comparison.side(side)} has no content words.")
    height, title = CLOUD_HEIGHT / PER_POINT / 72, 0.2

    def draw(figure: Figure, axes: Axes) -> None:
        figure.set_layout_engine("none")
        whole = figure.get_figheight()
        axes.set_position((0, 1 - (title + height) / whole, 1, height / whole))
        axes.set(xlim=(0, CLOUD_WIDTH), ylim=(CLOUD_HEIGHT, 0))
        axes.set_axis_off()
        shades = colormaps["Blues" if side == "a" else "Oranges"]
        for rank, (word, x, y, size) in enumerate(_laid_out(counts)):
            axes.text(x, y, word, size=size, color=shades(1 - 0.27 * rank / len(counts)))
        axes.set_title(
            f"Top {counted(len(axes.texts), 'content word')} of {short(comparison.side(side), 28)}", pad=3
        )

    return Drawing(draw, height=height + title)


def _laid_out(counts: dict[str, int]) -> Iterator[tuple[str, float, float, float]]:
    """Word, start of its baseline and size in points. The type shrinks until all fit, if it can."""
    from PIL import ImageFont
    from wordcloud import WordCloud

    font, n = findfont("DejaVu Sans"), np.array(list(counts.values()))
    weights = 1 + 2.2 * ((n - n.min()) / max(1, np.ptp(n))) ** 0.8
    area = sum(len(word) * weight**2 for word, weight in zip(counts, weights, strict=True))
    scale, smallest = min(np.sqrt(CLOUD_WIDTH * CLOUD_HEIGHT * 0.85 / area), 50), round(SMALL * PER_POINT)
    while True:
        sizes = (scale * weights).clip(smallest).round().astype(int).tolist()
        # WordCloud makes each size the last one's times the ratio of their weights.
        placed = WordCloud(
            font, CLOUD_WIDTH, CLOUD_HEIGHT, CLOUD_MARGIN, prefer_horizontal=1, relative_scaling=1,
            max_font_size=sizes[0], min_font_size=smallest, random_state=1,
            color_func=lambda *_, **__: "black",
        ).generate_from_frequencies(dict(zip(counts, sizes, strict=True))).layout_  # fmt: skip
        if [each[1] for each in placed] == sizes or sizes[0] <= 2 * smallest:
            break
        scale *= 0.9
    for (word, _), size, (y, x), *_ in placed:
        left, above, *_ = ImageFont.truetype(font, size).getbbox(word, anchor="ls")
        yield word, x - left, y - above, size / PER_POINT


def _shifts(session: Session, comparison: Comparison) -> Any:
    return session.frame(
        """select word, gap, shift, total, is_hotspot from shifts
           where comparison = ? and status = 'both' and gap is not null order by total, word""",
        comparison.name,
    )


def _shaded(figure: Figure, axes: Axes, words: Any, comparison: Comparison, size: float) -> None:
    norm = LogNorm(words["total"].min(), max(words["total"].max(), 3 * words["total"].min()))
    dots = axes.scatter(words["gap"], words["shift"], size, words["total"], cmap=SHADES, norm=norm,
                        linewidths=0, rasterized=len(words) > 2000)  # fmt: skip
    bar = figure.colorbar(dots, ax=axes, label="Occurrences", aspect=35, pad=0.02)
    bar.outline.set_visible(False)
    _count_ticks(bar.ax.yaxis, words["total"])
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.set(
        xlabel=f"Frequency gap\n← {short(comparison.b, 20)}   ·   {short(comparison.a, 20)} →", ylabel="Shift"
    )


def gap_shift(session: Session, comparison: Comparison) -> Drawing:
    words = _shifts(session, comparison)
    if words.empty:
        return nothing(NO_SHIFTS)
    query = "select r from correlations where comparison = ? and x = 'shift' and y = 'gap'"
    r = session.value(query, comparison.name)

    def draw(figure: Figure, axes: Axes) -> None:
        _shaded(figure, axes, words, comparison, float(np.clip(6000 / len(words), 1, 8)))
        mean = axes.axhline(words["shift"].mean(), color=INK, linewidth=0.5, linestyle="--")
        (box,) = axes.plot(
            np.array([-1, 1, 1, -1, -1]) * HOTSPOT_GAP,
            np.array([words["shift"].mean(), words["shift"].max()])[[0, 0, 1, 1, 0]],
            color=VERMILION,
            linewidth=0.7,
        )
        legend_above(axes, [mean, box], ["mean shift", "region of the hotspots"], ncols=2)

    correlation = "" if r is None else f"; Pearson r = {r:.2f}".replace("-", "−")
    return Drawing(draw, notes=[f"{counted(len(words), 'word')}{correlation}."])


def hotspots(session: Session, comparison: Comparison, words: Sequence[str] = ()) -> Drawing:
    points = _shifts(session, comparison)
    if points.empty:
        return nothing(NO_SHIFTS)
    points = points[points["is_hotspot"]]
    if points.empty:
        return nothing("There are no hotspots: no frequent word with a small gap has a shift above the mean.")
    named = points.nlargest(HOTSPOTS_LABELLED, "shift")
    if words:
        named = _asked_for(session, comparison, points, words, "it is no hotspot")

    def draw(figure: Figure, axes: Axes) -> None:
        axes.margins(y=0.09)
        _shaded(figure, axes, points, comparison, 6)
        axes.set_xlim(-1.15 * HOTSPOT_GAP, 1.15 * HOTSPOT_GAP)
        label_points(figure, axes, named[["word", "gap", "shift"]].itertuples(index=False))

    return Drawing(draw, height=3.4, notes=[f"{counted(len(points), 'hotspot')}: candidates, not findings."])


FIGURES = [
    of_comparison(
        "differences",
        "Each tested word's difference in context against its frequency. Leading words are named.",
        differences,
        "words",
    ),
    of_comparison(
        "keywords",
        "Each tested word's frequency on the two sides. Leading keywords are named.",
        keywords,
        "words",
    ),
    of_comparison("cloud-a", "The most frequent content words of A.", partial(cloud, side="a")),
    of_comparison("cloud-b", "The most frequent content words of B.", partial(cloud, side="b")),
    of_comparison(
        "gap-shift",
        "Shift against frequency gap, the logarithm of the ratio of relative frequencies.",
        gap_shift,
    ),
    of_comparison(
        "hotspots",
        "Hotspots: frequent words, used about equally often on both sides, with a large shift.",
        hotspots,
        "words",
    ),
]
