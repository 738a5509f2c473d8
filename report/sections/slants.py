"""Groups on a comparison's scale from A to B."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lexhouse.report.columns import section_lines
from lexhouse.report.sections import Picture, Section
from lexhouse.runtime.messages import counted
from lexhouse.schema.parts.time import SLANT
from lexhouse.warehouse import results
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 50
SHOWN, TERMS = 45, 12
# The values with most articles.
LARGEST = f"(from slants where comparison = $1 and field = $2 order by articles desc, value limit {SHOWN})"


def stored(session: Session, comparison: Comparison) -> dict[str, Result]:
    """A comparison's slants, by field."""
    found = results.live(session, "kind = ? and owner = ?", SLANT.name, comparison.run_id)
    return {each.settings["field"]: each for each in found}


def separation(session: Session, comparison: Comparison, field: str) -> str:
    """Whether the scale tells apart values that it has not seen, by Mann and Whitney's one-sided test at 5%."""
    a, b, share = session.rows(
        """with own as (from slants where comparison = ? and field = ?)
           select count(distinct x.value), count(distinct y.value), avg((sign(y.score - x.score) + 1) / 2)
           from own x, own y where x.side = 'a' and y.side = 'b'""",
        comparison.name,
        field,
    )[0]
    if min(a, b) < 3:
        return "Too few of these are on each side to check whether the scale tells unseen ones apart."
    is_clear = share - 0.5 > 1.645 * ((a + b + 1) / (12 * a * b)) ** 0.5
    said = f"It puts one of B's above one of A's in {share:.0%} of pairs ({a:,} on A, {b:,} on B)"
    return (
        f"{said}."
        if is_clear
        else f"The scale does NOT tell the sides apart, so do not interpret it. {said}."
    )


def _section(session: Session, comparison: Comparison, field: str) -> Section:
    own = comparison.name, field
    total = session.value("select count(*) from slants where comparison = ? and field = ?", *own)
    texts = [
        f"Each {field} on a scale from {comparison.a} (A, below 0) to {comparison.b} (B, above 0), which was learned "
        "without it. All its articles count, also those on neither side. The unit is "
        "the standard deviation of single articles.",
        separation(session, comparison, field),
    ]
    terms = "select term from slant_terms where comparison = ? and field = ? and side = ? and rank <= ? order by rank"
    texts += [
        f"Most like {side.upper()}: {', '.join(session.column(terms, *own, side, TERMS))}." for side in "ab"
    ]
    listing = session.listing(
        f"""select value, upper(side) as side, articles, score::decimal(9, 2) as score, low::decimal(9, 2) as low,
                   high::decimal(9, 2) as high
            from {LARGEST} s order by s.score, value""",
        *own,
    )
    caption = (
        f"The {SHOWN} with most articles, of {total:,} in `slants`"
        if total > SHOWN
        else counted(total, "value")
    )
    picture = Picture("slants", {"comparison": comparison.name, "by": field})
    is_stale = stored(session, comparison)[field].is_stale
    return Section(f"Slant by {field}", texts, [picture], {caption: listing}, is_stale)


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison is not None:
        yield from (_section(session, comparison, field) for field in stored(session, comparison))


def methods(session: Session, comparison: Comparison | None) -> list[str]:
    if comparison is None or not (fields := stored(session, comparison)):
        return []
    return [
        f"We placed each {' and each '.join(fields)} on a scale from A to B. An article was the unit-length tf-idf "
        "vector of its content words, other than names, and of adjacent pairs of them. The up to 100 main directions "
        "in which all articles differ, which are mostly topic and genre, were shrunk to the variance of the last. The "
        "scale was a ridge regression of the side on the mean vectors of the units of evidence, under the "
        "comparison's weights. The values on a side were dealt into 20 folds, and each fold was scored by the scale of "
        "the others. Intervals join the sampling error of a value's articles and a jackknife error of the scale."
    ]


def _printed(session: Session, rows: DataFrame) -> list[str]:
    return section_lines(_section(session, find_comparison(session, rows.attrs["name"]), rows["field"][0]))


PRINTED = {"slant": _printed}
