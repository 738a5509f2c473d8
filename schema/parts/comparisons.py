"""Comparisons of two sides, and studies of more."""

from lexhouse.schema.definitions import BOOL, DATE, DOUBLE, FLOATS, INT, LONG, TEXT, kind, table

COMPARISON = kind("comparison", key="comparison", made_by="compare A B")
STUDY = kind("study", key="study", made_by="compare A B C")
POOLED_SPACE = kind("pooled space", key="pooled_space", is_shared=True)

table(
    "comparisons", [COMPARISON],
    "One row per comparison.",
    comparison=TEXT, a=TEXT, b=TEXT, is_aligned=BOOL, space_before=TEXT, space_after=TEXT, run_id=INT,
    unit=TEXT, keep_case=BOOL, group_by=TEXT, alignment_note=TEXT, repeated_share=DOUBLE,
)  # fmt: skip
table(
    "designs", [],
    "One row per comparison or trend, and article: what counts as evidence in its tests.",
    run_id=INT, article_id=INT, side=TEXT, period=(DATE, "The first day of its period, in a trend."),
    group_name=(TEXT, "Its group, the unit of evidence; null if that is the article."),
    controls=(TEXT, "Its values of what is held equal, with | between them."),
    weight=(DOUBLE, "Its weight under the controls; the mean on each side is 1."),
    voice=(TEXT, "The text that was used of it: 'all', 'own' or 'quoted'."),
    n_words=(INT, "Words used from it."),
)  # fmt: skip
table(
    "pooled_vectors", [POOLED_SPACE],
    "One row per pooled space and word. It is trained blind to the sides, and shared by analyses of the "
    "same text.",
    pooled_space=(TEXT, "A hash of the text and the seed."), word=TEXT, vector=FLOATS,
)  # fmt: skip
table(
    "comparison_counts", [COMPARISON],
    "One row per comparison and word: the frozen counts.",
    comparison=TEXT, word=TEXT, n_a=LONG, n_b=LONG, is_content=BOOL,
)  # fmt: skip
table(
    "differences", [COMPARISON],
    "One row per comparison and word that the context test could test.",
    comparison=TEXT, word=TEXT, kind=TEXT, rank=INT, effect=DOUBLE, z=DOUBLE, p=DOUBLE, q=DOUBLE,
    phrase=TEXT, articles_a=INT, articles_b=INT, phrase_side=TEXT, rests_on=TEXT, own_effect=DOUBLE,
)  # fmt: skip
table(
    "distinctive_collocates", [COMPARISON],
    "One row per comparison, tested word, side and collocate that sets the side apart.",
    comparison=TEXT, word=TEXT, side=TEXT, rank=INT, collocate=TEXT, articles_a=INT, articles_b=INT,
)  # fmt: skip
table(
    "typical_places", [COMPARISON],
    "One row per comparison, tested word, side and typical occurrence. See `typical_lines`.",
    comparison=TEXT, word=TEXT, side=TEXT, rank=INT, article_id=INT, position=INT,
)  # fmt: skip
table(
    "word_shifts", [COMPARISON],
    "One row per comparison and word with a vector: the stored part of `shifts`.",
    comparison=TEXT, word=TEXT, status=TEXT, shift=DOUBLE, cosine_shift=DOUBLE,
)  # fmt: skip
table(
    "correlations", [COMPARISON],
    "One row per comparison and Pearson correlation.",
    comparison=TEXT, x=TEXT, y=TEXT, r=DOUBLE, p=DOUBLE, words=INT,
)  # fmt: skip
table(
    "source_distances", [STUDY, COMPARISON],
    "One row per many-source study and ordered pair of its subcorpora.",
    study=TEXT, a=TEXT, b=TEXT, comparison=TEXT, distance=DOUBLE, words=INT, findings=INT,
)  # fmt: skip
