"""Naming points so that no label touches another. A label with no free place is left out."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from lexhouse.report.figures.canvas import GREY, INK, SMALL, short

# In points. Beyond the first distance, a line leads from the point to its label.
DISTANCES, CLEARANCE, DOT = (3, 8, 14, 21, 30, 42), 0.9, 1.4
HIDING = 6  # the cost of hiding dots, in points of distance per unit of ln(1 + dots)
DIRECTIONS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])


def label_points(figure: Figure, axes: Axes, points: Iterable[tuple[str, float, float]]) -> None:
    """Label (text, x, y), the first having first choice. Call it last: it fixes the figure's layout.

    Of the free places, a label takes a near one that hides few of the scattered points.
    """
    points = list(points)
    if not points:
        return
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    axes.set_autoscale_on(False)
    unit, frame, to_data = figure.dpi / 72, axes.get_window_extent(), axes.transData.inverted()
    anchors = axes.transData.transform([point[1:] for point in points])
    dots = [Bbox([anchor, anchor]).padded(DOT * unit) for anchor in anchors]
    crowd = axes.transData.transform(
        np.vstack([anchors[:0], *(each.get_offsets() for each in axes.collections)])
    )
    boxes: list[Bbox] = []
    leaders: list[Path] = []

    def is_free(box: Bbox, leader: Path | None) -> bool:
        return (
            frame.count_contains(box.corners()) == 4
            and not box.count_overlaps(boxes + dots)
            and not any(line.intersects_bbox(box) for line in leaders)
            and not (leader and any(leader.intersects_bbox(other) for other in boxes))
            and not (leader and any(leader.intersects_path(line, filled=False) for line in leaders))
        )

    for (word, x, y), anchor in zip(points, anchors, strict=True):
        text = axes.text(x, y, short(word), size=SMALL, ha="center", va="center")
        half = np.array(text.get_window_extent().size) / 2
        places = []
        for distance, direction in product(DISTANCES, DIRECTIONS):
            end = anchor + direction / np.linalg.norm(direction) * distance * unit
            centre = end + direction * half
            box = Bbox([centre - half, centre + half]).padded(CLEARANCE * unit)
            leader = Path([anchor, end]) if distance > DISTANCES[0] else None
            places.append((distance + HIDING * np.log1p(box.count_contains(crowd)), box, leader))
        places.sort(key=lambda place: place[0])
        if not (found := next((place[1:] for place in places if is_free(*place[1:])), None)):
            text.remove()
            continue
        box, leader = found
        text.set_position(tuple(to_data.transform(box.get_points().mean(0))))
        boxes.append(box)
        axes.plot(x, y, "o", color=INK, markersize=2 * DOT + 0.4, markeredgewidth=0.4, fillstyle="none")
        # The halo is a second text, because text with an effect is saved as outlines and cannot be searched.
        halo = [withStroke(linewidth=1.3, foreground="white")]
        axes.text(*text.get_position(), text.get_text(), size=SMALL, ha="center", va="center", color="white",
                  path_effects=halo, zorder=2.5, gid="halo")  # fmt: skip
        if leader:
            leaders.append(leader)
            axes.add_line(Line2D(*to_data.transform(leader.vertices).T, color=GREY, linewidth=0.35))
