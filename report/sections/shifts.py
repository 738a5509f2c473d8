"""The paper's shift and distances, and the measures that are set beside them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lexhouse.report import sentences
from lexhouse.report.columns import paragraphs, section_lines
from lexhouse.report.sections import Picture, Section
from lexhouse.report.sentences import CAFAGNA, joined
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    pass

PLACE = 60
MEASURES = {
    "procrustes": "cosine distance after orthogonal Procrustes (Hamilton, Leskovec and Jurafsky 2016)",
    "local": "the local measure over 25 nearest neighbours (Hamilton, Leskovec and Jurafsky 2016)",
    "rsa": "representational similarity analysis (Rodda, Senaldi and Lenci 2016)",
    "overlap": "the overlap of up to 1,000 nearest neighbours (Gonen et al. 2020)",
}


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison is None or comparison.space_before is None:
        return
    own = {"comparison": comparison.name}
    correlations = """select x || ' with ' || y as "of", r,
                             replace(if(p < 1e-300, '<1e-300', format('{:.2g}', p)), '-', '−') as p, words
                      from correlations where comparison = ?"""
    mean, largest = session.rows(
        "select avg(shift), max(shift) from shifts where comparison = ?", comparison.name
    )[0]
    yield Section(
        "Shifts",
        [
            f"A word's shift is how far it moves when a space of {comparison.a} is updated on {comparison.b}.",
            *([] if mean is None else [f"The mean is {mean:.2f}, and the largest {largest:.2f}."]),
            _alignment(comparison),
            sentences.CANDIDATES,
        ],
        [Picture("gap-shift", own), Picture("hotspots", own)],
        {"Pearson correlations": session.listing(correlations, comparison.name)},
    )
    yield Section(
        "Distances",
        ["Between the most frequent content words. Like the shifts, these are not tested."],
        [Picture(f"distances-{stage}", own) for stage in ("before", "after", "difference")],
    )
    yield from _agreement(session, comparison)


def _agreement(session: Session, comparison: Comparison) -> Iterator[Section]:
    if session.value("select count(*) from measures where comparison = ?", comparison.name):
        query = """select measure_1 as "one ranking", measure_2 as "the other", words,
                          spearman as "Spearman", shared_top_100 as "shared in the top 100"
                   from measure_agreement where comparison = ? order by 1, 2"""
        yield Section(
            "Other measures", tables={"How the rankings agree": session.listing(query, comparison.name)}
        )


def in_summary(session: Session, comparison: Comparison) -> list[str]:
    if comparison.space_before is None:
        return []
    query = "select count(shift), list(word order by shift desc) filter (is_hotspot) from shifts where comparison = ?"
    shifted, hotspots = session.rows(query, comparison.name)[0]
    line = "The paper's shift: the sides share no word that has a vector."
    if shifted:
        first = f" ({', '.join(hotspots[:2])})" if hotspots else ""
        line = (
            f"The paper's shift: {counted(len(hotspots or ()), 'hotspot')}{first}; candidates, not findings."
        )
    return paragraphs("", line) + [
        line for each in _agreement(session, comparison) for line in section_lines(each)
    ]


def _alignment(comparison: Comparison) -> str:
    settings = comparison.settings
    if not (comparison.is_shift_aligned or comparison.is_aligned):
        return f"The shift is of all the articles: {comparison.alignment_note}."
    return (
        "As in the paper, the shift is of the articles that have a counterpart on the other side, published within "
        f"{counted(settings['days'], 'day')} and with a tf-idf cosine of at least {settings['threshold']:g} "
        f"(sublinear tf, without function words); {comparison.alignment_note}."
    )


def methods(session: Session, comparison: Comparison | None) -> list[str]:
    if comparison is None or comparison.space_before is None:
        return []
    settings = comparison.settings
    engine = (
        "gensim"
        if settings["engine"] == "gensim"
        else "lexhouse's own trainer, which shares negative samples across a window"
    )
    text = (
        f"For the embedding shifts of {CAFAGNA}, we trained skip-gram vectors on {comparison.a} for "
        f"{counted(settings['epochs'], 'epoch')} and updated them on {comparison.b} for "
        f"{settings['update_epochs']} ({settings['dimensions']} dimensions, window {settings['window']}, "
        f"{counted(settings['negatives'], 'negative sample')}, subsampling threshold "
        f"{settings['sample']:g}, learning rate {settings['rate']:g}, minimum count "
        f"{settings['min_count']}, seed {settings['seed']}), with {engine}. A word's shift is the Euclidean "
        "distance between its vectors before and after the update, and its gap is the natural logarithm of "
        "the ratio of its relative frequencies. Hotspots have an absolute gap under 0.1, and a shift and a "
        "frequency above the mean; we treat them as candidates, not findings."
    )
    text += f" {_alignment(comparison)}"
    stored = session.column("select distinct measure from measures where comparison = ?", comparison.name)
    if measures := [MEASURES[name] for name in MEASURES if name in stored]:
        text += f" On two separately trained spaces, we also computed {joined(measures)}."
    return [text]
