"""Semantic spaces, and their scores against human judgement."""

from lexhouse.schema.definitions import BOOL, DOUBLE, FLOATS, INT, INTS, JSON, LONG, TEXT, kind, table

SPACE = kind("space", key="space", made_by="train")
EVALUATION = kind("evaluation", key="run_id")

table(
    "spaces", [SPACE],
    "One row per semantic space.",
    space=TEXT, method=TEXT, subcorpus=TEXT, unit=TEXT, open_class=BOOL, min_count=INT, window_size=INT,
    dimensions=INT, settings=JSON, run_id=INT, keep_case=BOOL, words=INT, is_sparse=BOOL, has_vectors=BOOL,
)  # fmt: skip
table(
    "vectors", [SPACE],
    "One row per space and word.",
    space=TEXT, word=TEXT, vector=FLOATS, columns=INTS, n=LONG, norm=DOUBLE,
)  # fmt: skip
table(
    "output_vectors", [SPACE],
    "One row per skip-gram space and word: the output weights that an update starts from.",
    space=TEXT, word=TEXT, vector=FLOATS,
)  # fmt: skip
table(
    "grid_cosines", [SPACE],
    "One row per grid space and test pair: what a grid keeps in place of vectors, and resumes from.",
    space=TEXT, word_1=TEXT, word_2=TEXT, n_1=LONG, n_2=LONG, cosine=DOUBLE,
)  # fmt: skip
table(
    "pair_scores", [EVALUATION, SPACE],
    "One row per run, space, test and word pair.",
    run_id=INT, space=TEXT, test=TEXT, word_1=TEXT, word_2=TEXT, n_1=LONG, n_2=LONG, human=DOUBLE,
    cosine=DOUBLE,
)  # fmt: skip
table(
    "evaluations", [EVALUATION, SPACE],
    "One row per run, space, test and omission step. A run scores its spaces on the same pairs.",
    run_id=INT, space=TEXT, test=TEXT, omitted=INT, pairs=INT, pearson=DOUBLE, spearman=DOUBLE,
    ci_low=DOUBLE, ci_high=DOUBLE, spearman_low=DOUBLE, spearman_high=DOUBLE, is_best=BOOL, is_tied=BOOL,
)  # fmt: skip
