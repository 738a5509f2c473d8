"""What one side says where the other says something else: choices, and positions on an axis."""

from lexhouse.schema.definitions import BOOL, DOUBLE, INT, LONG, TEXT, TEXTS, describe, kind, table
from lexhouse.schema.parts.comparisons import COMPARISON

_CHOICE = {
    "rank": (INT, "Its place among the choices; null if it is no finding, or repeats another."),
    "frame": (
        TEXT,
        "The words that both expressions have, with _ for the place that they fill; null for none.",
    ),
    "word_a": (TEXT, "The word or words that A prefers, more than B does."),
    "word_b": (TEXT, "The word or words that B prefers."),
    "share_a": (DOUBLE, "word_a's part of the two on A, with articles and groups weighted as in the test."),
    "low_a": (DOUBLE, "Lower end of share_a's 95% interval."),
    "high_a": (DOUBLE, "Upper end of share_a's 95% interval."),
    "share_b": (DOUBLE, "word_a's part of the two on B."),
    "low_b": (DOUBLE, "Lower end of share_b's 95% interval."),
    "high_b": (DOUBLE, "Upper end of share_b's 95% interval."),
    "difference": (
        DOUBLE,
        "A's share minus B's; a group with articles on both sides is compared within itself.",
    ),
    "low": (DOUBLE, "Lower end of the difference's 95% interval."),
    "high": (DOUBLE, "Upper end of the difference's 95% interval."),
    "z": (DOUBLE, "The strength of the evidence that the shares differ."),
    "p": (DOUBLE, "The p-value, under the comparison's design."),
    "q": (DOUBLE, "Benjamini-Hochberg's adjusted p; null if the pair repeats another or is too doubtful."),
    "expression_a": (TEXT, "word_a in its frame, as a query."),
    "expression_b": (TEXT, "word_b in its frame, as a query."),
    "n_a": (LONG, "Uses of expression_a on A."),
    "total_a": (LONG, "Uses of either expression on A."),
    "n_b": (LONG, "Uses of expression_a on B."),
    "total_b": (LONG, "Uses of either expression on B."),
    "groups_a": (INT, "Units of evidence on A that use either: groups, or else bundles of articles."),
    "groups_b": (INT, "Units of evidence on B that use either."),
    "stories": (INT, "Aligned stories in which A has only expression_a, and B only expression_b."),
    "stories_against": (INT, "Aligned stories in which it is the other way round."),
    "likeness": (DOUBLE, "How much the two behave like alternatives, blind to the sides."),
}
table(
    "choice_tests", [COMPARISON],
    "One row per comparison and pair of expressions that was tested. See `choices`.",
    comparison=TEXT, **_CHOICE, same_as=(INT, "The rank of the choice that it repeats."),
)  # fmt: skip
describe("choices", **{column: meaning for column, (_, meaning) in _CHOICE.items()})
table(
    "choice_places", [COMPARISON],
    "One row per comparison, choice, example and side. See `choice_lines`.",
    comparison=TEXT, rank=(INT, "The choice's."), example=(INT, "The pair of lines, from 1."), side=TEXT,
    article_id=INT, position=INT, length=(INT, "Tokens in the expression."),
    is_one_story=(BOOL, "Whether the two lines are from versions of one story."),
)  # fmt: skip
table(
    "quoted_counts", [COMPARISON],
    "One row per comparison and word that is ever inside quotation marks. `comparison_counts` has its totals.",
    comparison=TEXT, word=TEXT, quoted_a=(LONG, "Its quoted uses on A."), quoted_b=(LONG, "Its quoted uses on B."),
)  # fmt: skip

AXIS = kind("axis", key="axis", made_by="axis WORD --pole WORDS --pole WORDS")
_AXIS = (TEXT, "The axis's name.")
table(
    "axes", [AXIS],
    "One row per axis.",
    axis=_AXIS, comparison=(TEXT, "The comparison whose articles it is of; null for a subcorpus or everything."),
    pole_low=(TEXTS, "The words at its negative end."), pole_high=(TEXTS, "The words at its positive end."),
    group_by=TEXT,
)  # fmt: skip
table(
    "positions", [AXIS],
    "One row per axis, word, and side or value of a field.",
    axis=_AXIS, word=TEXT, field=(TEXT, "The field, or 'side' for a comparison's sides."),
    value=(TEXT, "The field's value, or the side's name."), side=(TEXT, "'a' or 'b'; null for a field."),
    position=(DOUBLE, "The mean cosine of its contexts with the axis; higher is nearer the second pole."),
    low=(DOUBLE, "Lower end of the position's 95% interval."),
    high=(DOUBLE, "Upper end of the position's 95% interval."), articles=(INT, "Articles that hold the word."),
)  # fmt: skip
table(
    "position_tests", [AXIS],
    "One row per axis of a comparison, and word.",
    axis=_AXIS, word=TEXT, difference=(DOUBLE, "B's position minus A's."),
    difference_low=(DOUBLE, "Lower end of the difference's 95% interval."),
    difference_high=(DOUBLE, "Upper end of the difference's 95% interval."),
    p=(DOUBLE, "The p-value, under the comparison's design; null if the word is too rare to test."), q=DOUBLE,
)  # fmt: skip
table(
    "axis_places", [AXIS],
    "One row per axis, word, pole and occurrence nearest that pole. See `axis_lines`.",
    axis=_AXIS, word=TEXT, pole=(TEXT, "'low' or 'high'."), rank=INT, article_id=INT, position=INT,
    length=(INT, "Tokens in the word."), value=(TEXT, "The article's side, or its value of the field."),
)  # fmt: skip
