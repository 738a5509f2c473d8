"""The paragraphs on a trend for a paper's methods. A test holds their numbers to the constants of `analysis/time/`."""

from lexhouse.report import sentences
from lexhouse.report.sections import Reference
from lexhouse.report.sections.trends import followed, needed_for_test, what_was_used
from lexhouse.runtime.messages import counted
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend, find_trend

PLACE = 1
REFERENCES = [
    Reference(
        "Gentzkow, M., Shapiro, J. M. and Taddy, M.", 2019,
        "Measuring Group Differences in High-Dimensional Choices: Method and Application to Congressional Speech",
        "Econometrica 87(4)",
    )
]  # fmt: skip


def trend_methods(session: Session, result: Result) -> list[str]:
    trend = find_trend(session, result.name)
    unit = ("" if trend.keep_case else "lower-cased ") + {"form": "word forms", "lemma": "lemmas"}[trend.unit]
    material = [
        f"We followed {followed(trend)} through time in {unit}, using {sentences.software(session, trend.run_id)}.",
        *what_was_used(session, trend),
    ]
    if phrases := session.value("select count(*) from trend_phrases where trend = ?", trend.name):
        material.append(f"We joined each of {counted(phrases, 'expression')} into one word.")
    if words := trend.settings["words"]:
        material.append(f"We tested only a list of {counted(len(words), 'word')}.")
    contexts = (
        f"One skip-gram space was trained on all periods pooled (seed {trend.settings['seed']}). A word's context was "
        "the unit-length sum of the vectors within 5 words of it, averaged in each article (Rodriguez, Spirling and "
        "Stewart 2023)."
    )
    return [" ".join(material), *(_polarization(trend, contexts) if trend.b else _changes(trend, contexts))]


def _changes(trend: Trend, contexts: str) -> list[str]:
    if trend.takes_turns:
        shuffled, within = f"the values of {trend.group_by} over the periods", "across the groups"
    elif trend.group_by:
        shuffled = f"each {trend.group_by}'s periods"
        within = f"within each {trend.group_by}, counting only what two different ones had in common"
    else:
        shuffled, within = "bundles of each source's articles over the periods", "within each source"
    adjusted = (
        " The controls' additive effects on each word's use were removed first." if trend.controls else ""
    )
    return [
        f"{contexts} Its use was that context together with 32-dimensional vectors of the word before and the word "
        f"after.{adjusted} For each word in {needed_for_test(trend)}, we compared its use before and after every "
        f"possible turning point, and in every single period against the rest, {within}. The statistic was the "
        f"highest of these. We shuffled {shuffled} at least 100 times, took the highest again each time, standardised "
        "each word's statistic over these shuffles (z), and took p from all words' shuffled statistics together "
        "(Storey and Tibshirani 2003). With more than 16 periods, adjacent ones were joined for this test.",
        "To set aside the drift that all words share, we removed up to 3 directions in which they moved together, and "
        "kept only the part of z that corresponds to an effect beyond 2 times the median word's. p was adjusted by the "
        f"procedure of Benjamini and Hochberg (1995), giving q; a change has q < {MAX_Q}. It was dated by the "
        "stretch of periods with the highest statistic, and counted as having ended if a stretch with an end had 1.25 "
        "times the statistic of any without one. The effect is the unbiased squared distance between the mean uses.",
    ]


def _polarization(trend: Trend, contexts: str) -> list[str]:
    units = f"values of {trend.group_by}" if trend.group_by else "random bundles of a source's articles"
    return [
        "Polarisation is the chance of guessing the side from one term (Gentzkow, Shapiro and Taddy 2019), computed as "
        "½ + Σ (a − b)² / 8p from the terms' frequencies a and b on the sides and p on both. Terms were content words "
        "other than names, and adjacent pairs of them. We estimated the squares only from products between different "
        f"{units}, so that sampling noise adds nothing. Each two periods were compared among those present in both, "
        "and the values fit these links by least squares. Bands are by a jackknife over up to 40 batches of them.",
        f"{contexts} A word's gap in a period is the unbiased squared distance between the sides' mean contexts.",
    ]
