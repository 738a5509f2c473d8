"""Comparisons of two sides, and studies of more."""

from lexhouse.schema.definitions import BOOL, DATE, DOUBLE, FLOATS, INT, LONG, TEXT, TEXTS, kind, table

COMPARISON = kind("comparison", key="comparison", version=2, made_by="compare A B")
STUDY = kind("study", key="study", made_by="compare A B C")
POOLED_SPACE = kind("pooled space", key="pooled_space", is_shared=True)

table(
    "comparisons", [COMPARISON],
    "One row per comparison.",
    comparison=TEXT, a=TEXT, b=TEXT, is_aligned=BOOL, space_before=TEXT, space_after=TEXT, run_id=INT,
    unit=TEXT, keep_case=BOOL, group_by=TEXT, alignment_note=TEXT, repeated_share=DOUBLE,
    subcorpus=(TEXT, "What both sides were restricted to; null for nothing."),
    is_shift_aligned=(BOOL, "Whether the shift is of aligned articles alone."),
    controls=(TEXT, "What was held equal, with commas between."),
    controls_note=(TEXT, "Why topic or period was not held equal."),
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
    effect_low=(DOUBLE, "Lower end of the effect's 95% interval."),
    effect_high=(DOUBLE, "Upper end of the effect's 95% interval."),
    groups_a=(INT, "Units of evidence on A that hold it: groups, or else articles."),
    groups_b=(INT, "Units of evidence on B that hold it: groups, or else articles."),
    groups_agreeing=(INT, "How many of groups_a + groups_b lean the way that the rest of their side does."),
    score=(DOUBLE, "z × own_effect / effect, which orders the main list."),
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
    total=(LONG, "Occurrences in the articles that the shift is of."), gap=DOUBLE,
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


table(
    "keyword_tests", [COMPARISON],
    "One row per comparison and word whose frequency could be tested: the stored part of `keyness`.",
    comparison=TEXT, word=TEXT,
    weighted_log_ratio=(DOUBLE, "Like log_ratio, with groups and articles weighted as in the test."),
    keyness_z=(DOUBLE, "The strength of the evidence that one side uses it more."),
    keyness_p=(DOUBLE, "The p-value for its frequency, under the comparison's design; null if it is too rare to test."),
    keyness_q=(DOUBLE, "Benjamini-Hochberg's adjusted keyness_p."),
)  # fmt: skip
table(
    "own_names", [COMPARISON],
    "One row per comparison, source and name by which it refers to itself. Tests leave out the words near such a name.",
    comparison=TEXT, source=TEXT, word=TEXT, articles=(INT, "Articles of the source that hold it."),
)  # fmt: skip


table(
    "joined_phrases", [COMPARISON],
    "One row per comparison and expression that was to be joined into one word, as listed or as found.",
    comparison=TEXT, words=(TEXTS, "The expression's words."),
)  # fmt: skip
