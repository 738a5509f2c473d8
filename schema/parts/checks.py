"""What can be added to a comparison to check it: other measures, calibration and a classifier."""

from lexhouse.schema.definitions import DOUBLE, INT, LONG, TEXT, kind, table
from lexhouse.schema.parts.comparisons import COMPARISON

MEASURE = kind("measure", key=("comparison", "measure"), owner=COMPARISON)
CALIBRATION = kind("calibration", key="comparison", owner=COMPARISON)
CLASSIFICATION = kind("classification", key="comparison", owner=COMPARISON)

table(
    "measures", [MEASURE],
    "One row per comparison, alternative measure and word.",
    comparison=TEXT, measure=TEXT, word=TEXT, value=DOUBLE,
)  # fmt: skip
table(
    "calibrations", [CALIBRATION],
    "One row per comparison, method, kind and size of change, and frequency band.",
    comparison=TEXT, method=TEXT, change=TEXT, size=DOUBLE, band=TEXT, band_from=LONG, words=LONG,
    reported=LONG, rate=DOUBLE, share_p_under_05=DOUBLE, average_precision=DOUBLE, rounds=INT,
    rounds_with_reports=INT,
)  # fmt: skip
table(
    "classifications", [CLASSIFICATION],
    "One row per comparison and fold.",
    comparison=TEXT, fold=INT, articles=INT, accuracy=DOUBLE, macro_precision=DOUBLE, macro_recall=DOUBLE,
    baseline=DOUBLE,
)  # fmt: skip
table(
    "predictive_features", [CLASSIFICATION],
    "One row per comparison, side and each of its most predictive n-grams.",
    comparison=TEXT, side=TEXT, rank=INT, feature=TEXT, weight=DOUBLE,
)  # fmt: skip
