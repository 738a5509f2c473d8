"""The report's sections below the table of words: sentences, tables and figures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lexhouse.report import wording
from lexhouse.report.figures import plots
from lexhouse.report.figures.canvas import Drawing
from lexhouse.report.figures.heat_maps import WORDS_SHOWN
from lexhouse.runtime.messages import counted
from lexhouse.warehouse import runs
from lexhouse.warehouse.session import Session

KEYWORDS = 15
CAPTIONS = {
    "differences": "Each tested word's difference in context against its frequency. Leading words are named.",
    "cloud-a": "The most frequent content words of A.",
    "cloud-b": "The most frequent content words of B.",
    "gap-shift": "Shift against frequency gap, the logarithm of the ratio of relative frequencies.",
    "hotspots": "Hotspots: frequent words, used about equally often on both sides, with a large shift.",
    "distances-before": "Before the update.",
    "distances-after": "After the update.",
    "distances-difference": "After minus before, over the logarithm of the difference in the words' counts.",
    "sources": "How far apart the sources of the study are. Near 0, their contexts are alike.",
    "omissions": "Correlation with the human scores as rare words are omitted. Fewer pairs, wider interval.",
    "pairs": "Each pair's human score beside the scaled cosine of the best space.",
}


@dataclass
class Table:
    caption: str
    columns: list[str]
    rows: list[tuple[Any, ...]]


@dataclass
class Picture:
    kind: str
    caption: str
    drawing: Drawing


@dataclass
class Section:
    title: str
    texts: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    is_stale: bool = False


def _table(session: Session, caption: str, query: str, *values: Any) -> Table:
    rows = session.rows(query, *values)
    return Table(caption, [column[0] for column in session.connection.description], rows)


def _pictures(session: Session, about: dict[str, Any], *kinds: str) -> list[Picture]:
    return [Picture(kind, CAPTIONS[kind], plots.of_comparison(session, kind, about)) for kind in kinds]


def of_comparison(session: Session, about: dict[str, Any]) -> Iterator[Section]:
    name, a, b = about["comparison"], about["a"], about["b"]
    yield Section("Overview", pictures=_pictures(session, about, "differences", "cloud-a", "cloud-b"))
    keywords = """select word, per_million_a::decimal(18, 1) as "per million in A",
                         per_million_b::decimal(18, 1) as "in B", log_ratio::decimal(18, 2) as "log ratio",
                         log_likelihood::bigint as "G²"
                  from keyness join comparison_counts using (comparison, word)
                  where comparison = ? and is_content and sign(log_ratio) = ?
                  order by log_likelihood desc, word limit ?"""
    yield Section(
        "Keywords",
        ["Words that one side uses more, which is not the same as using them differently."],
        tables=[
            _table(session, f"More in {side}", keywords, name, sign, KEYWORDS)
            for side, sign in ((f"{a} (A)", 1), (f"{b} (B)", -1))
        ],
    )
    correlations = """select x || ' with ' || y as "of", r,
                             replace(if(p < 1e-300, '<1e-300', format('{:.2g}', p)), '-', '−') as p, words
                      from correlations where comparison = ?"""
    yield Section(
        "Shifts",
        [f"A word's shift is how far it moves when a space of {a} is updated on {b}.", wording.CANDIDATES],
        _pictures(session, about, "gap-shift", "hotspots"),
        [_table(session, "Pearson correlations", correlations, name)],
    )
    yield Section(
        "Distances",
        [f"Between the {WORDS_SHOWN} most frequent content words. Like the shifts, these are not tested."],
        _pictures(session, about, "distances-before", "distances-after", "distances-difference"),
    )
    yield from _studies(session, name)
    yield from _classifier(session, about)
    yield from _calibration(session, name)
    if session.value("select count(*) from measures where comparison = ?", name):
        agreement = """select measure_1 as "one ranking", measure_2 as "the other", words,
                              spearman as "Spearman", shared_top_100 as "shared in the top 100"
                       from measure_agreement where comparison = ? order by 1, 2"""
        yield Section("Other measures", tables=[_table(session, "How the rankings agree", agreement, name)])


def _studies(session: Session, name: str) -> Iterator[Section]:
    for study in session.column(
        "select distinct study from source_distances where comparison = ? order by 1", name
    ):
        run = runs.choose(session, "study", study)
        picture = Picture("sources", CAPTIONS["sources"], plots.of_study(session, run))
        pairs = """select a, b, distance, findings as "main list" from source_distances
                   where study = ? and a < b order by distance desc"""
        yield Section("Sources", [], [picture], [_table(session, "Each pair", pairs, study)], run["is_stale"])


def _classifier(session: Session, about: dict[str, Any]) -> Iterator[Section]:
    name = about["comparison"]
    if run := runs.find(session, "classification", name):
        scores = """select count(*) as folds, weighted_avg(accuracy, articles) as accuracy,
                           stddev(accuracy) as sd, weighted_avg(baseline, articles) as baseline,
                           weighted_avg(macro_precision, articles) as "macro precision",
                           weighted_avg(macro_recall, articles) as "macro recall"
                    from classifications where comparison = ?"""
        features = """select if(side = 'a', $2, $3) as "for",
                             string_agg(feature, ', ' order by rank) as features
                      from predictive_features where comparison = $1 and rank <= 20
                      group by side order by side"""
        yield Section(
            "Classifier",
            ["Can an article's side be told from its words? The baseline always answers the larger side."],
            tables=[
                _table(session, "Cross-validation", scores, name),
                _table(session, "Most predictive", features, name, about["a"], about["b"]),
            ],
            is_stale=run["is_stale"],
        )


def _calibration(session: Session, name: str) -> Iterator[Section]:
    if run := runs.find(session, "calibration", name):
        own = "from calibrations where comparison = ? and band = 'all'"
        alarms = f"""select method, words as tests, reported,
                            rounds_with_reports || ' of ' || rounds as "in rounds",
                            share_p_under_05 as "share of p < 0.05"
                     {own} and change = 'none' order by method"""
        power = f"""select if(change = 'decoy', 'decoy (only rarer)',
                              format('planted {{:.0f}}%', 100 * size)) as "change",
                           method, words, rate as "share reported",
                           average_precision as "average precision"
                    {own} and change != 'none' order by 2, calibrations.change desc, size"""
        yield Section(
            "Calibration",
            [
                "With the sides shuffled nothing differs, so every report is a false alarm.",
                "Power is the share of planted changes that is then found.",
                "The shift reports its hotspots.",
            ],
            tables=[_table(session, "False alarms", alarms, name), _table(session, "Power", power, name)],
            is_stale=run["is_stale"],
        )


def of_evaluation(session: Session, evaluation: dict[str, Any]) -> Section:
    scores = """select space, pairs, pearson as "Pearson", ci_low as "95% from", ci_high as "to",
                       spearman as "Spearman",
                       case when count(*) over (partition by omitted) = 1 then '' when is_best then 'best'
                            when is_tied then 'tied with the best' else '' end as " "
                from evaluations where run_id = ?
                qualify omitted = min(omitted) over () order by pearson desc, space"""
    return Section(
        f"Similarity: {evaluation['test']}",
        [
            f"{counted(len(evaluation['spaces']), 'space')} against human judgement.",
            *wording.labels_of_test(evaluation["test"]),
        ],
        [
            Picture(kind, CAPTIONS[kind], plots.of_evaluation(session, kind, evaluation))
            for kind in plots.OF_TESTS
        ],
        [_table(session, "Before any word is omitted", scores, evaluation["run_id"])],
        evaluation["is_stale"],
    )
