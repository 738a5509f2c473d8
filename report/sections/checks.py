"""The classifier and the calibration of a comparison."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lexhouse.report.columns import section_lines
from lexhouse.report.sections import Section
from lexhouse.runtime.messages import counted
from lexhouse.schema.parts.checks import CALIBRATION, CLASSIFICATION
from lexhouse.warehouse import results
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    pass

PLACE = 80


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison and (result := results.find(session, CLASSIFICATION, comparison.name)):
        yield _classifier(session, comparison, result.is_stale)
    if comparison and (result := results.find(session, CALIBRATION, comparison.name)):
        yield _calibration(session, comparison.name, result.is_stale)


def _classifier(session: Session, comparison: Comparison, is_stale: bool = False) -> Section:
    folds, accuracy, spread, precision, recall, baseline = session.rows(
        """select count(*), weighted_avg(accuracy, articles), stddev(accuracy), weighted_avg(macro_precision, articles),
                  weighted_avg(macro_recall, articles), weighted_avg(baseline, articles)
           from classifications where comparison = ?""",
        comparison.name,
    )[0]
    top = "select feature from predictive_features where comparison = ? and side = ? and rank <= 20 order by rank"
    texts = [
        f"Accuracy {accuracy:.3f} over {folds} folds (sd {spread:.3f}); "
        f"always answering the larger side gives {baseline:.3f}.",
        f"Macro precision {precision:.3f}, macro recall {recall:.3f}.",
    ]
    for side in "ab":
        features = ", ".join(session.column(top, comparison.name, side))
        texts.append(f"Most predictive of {comparison.side(side)}: {features}.")
    return Section("Classifier", texts, is_stale=is_stale)


def _calibration(session: Session, name: str, is_stale: bool = False) -> Section:
    own, order = "from calibrations where comparison = ?", "band_from nulls last"
    alarms = f"""
        select method, band as occurrences, words as tests, reported,
               rounds_with_reports || ' of ' || rounds as "in rounds", share_p_under_05 as "share of p < 0.05"
        {own} and change = 'none' order by method, {order}"""
    power = f"""
        select if(change = 'decoy', 'decoy (only rarer)', format('planted {{:.0f}}%', 100 * size)) as "change made",
               band as occurrences, max(words) as words,
               max(rate) filter (method = 'context test') as "test finds",
               max(rate) filter (method = 'shift') as "hotspots find",
               max(average_precision) filter (method = 'context test') as "test's AP",
               max(average_precision) filter (method = 'shift') as "shift's AP"
        {own} and change != 'none' group by change, size, band, band_from order by change desc, size, {order}"""
    texts = [
        "With the units of evidence dealt to the sides at random, nothing differs, so every report is a false alarm.",
        "The shift reports its hotspots.",
        "Power is the share of planted changes that is then reported, and AP the average precision of each ranking.",
    ]
    tables = {"False alarms": session.listing(alarms, name), "Power": session.listing(power, name)}
    return Section("Calibration", texts, tables=tables, is_stale=is_stale)


def methods(session: Session, comparison: Comparison | None) -> list[str]:
    if comparison is None:
        return []
    said = []
    if run := results.find(session, CLASSIFICATION, comparison.name):
        field = run.settings["group_by"]
        said.append(
            "We classified the articles by side with scikit-learn's linear SVM on tf-idf word 1- and "
            f"2-grams, in {run.settings['folds']}-fold cross-validation (seed "
            f"{run.settings['seed']}), fitting the idf inside each fold and keeping copies of one "
            f"text{f' and the articles of one {field}' if field else ''} in one fold."
        )
    if run := results.find(session, CALIBRATION, comparison.name):
        said.append(
            "We measured false alarms by dealing the units of evidence to the sides at random "
            f"({counted(run.settings['rounds'], 'round')}, seed {run.settings['seed']}), and power by "
            "then giving a share of a word's occurrences on one side another word's contexts, at an "
            "unchanged frequency."
        )
    return [" ".join(said)] if said else []


PRINTED = {
    "classify": lambda session, rows: section_lines(
        _classifier(session, find_comparison(session, rows.attrs["name"]))
    ),
    "calibrate": lambda session, rows: section_lines(_calibration(session, rows.attrs["name"])),
}
