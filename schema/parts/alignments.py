"""Pairs of articles that tell the same story."""

from lexhouse.schema.definitions import DOUBLE, INT, LONG, TEXT, kind, table

ALIGNMENT = kind("alignment", key="comparison", version=2, made_by="align A B")

table(
    "alignments", [ALIGNMENT],
    "One row per aligned pair of articles.",
    comparison=TEXT, article_a=INT, article_b=INT, similarity=DOUBLE,
)  # fmt: skip
table(
    "alignment_sides", [ALIGNMENT],
    "One row per alignment and side.",
    comparison=TEXT, side=TEXT, subcorpus=TEXT, articles=INT, kept=INT, unpaired=INT, undated=INT,
)  # fmt: skip
table(
    "alignment_thresholds", [ALIGNMENT],
    "One row per alignment and threshold: what that threshold would keep.",
    comparison=TEXT, threshold=DOUBLE, pairs=LONG, kept_a=INT, kept_b=INT,
)  # fmt: skip
