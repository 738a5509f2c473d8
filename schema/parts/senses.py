"""Words' senses in a comparison or a trend, the encodings that they rest on, and scores against rated change."""

from lexhouse.schema.definitions import DATE, DOUBLE, FLOATS, INT, LONG, TEXT, describe, kind, table
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.schema.parts.time import TREND

SENSES = kind("senses", key="comparison", owner=COMPARISON)
TREND_SENSES = kind("senses over time", key="trend", owner=TREND)
ENCODINGS = kind("encodings", key="encoder", is_shared=True)
CHANGE_EVALUATION = kind("evaluation of change", key=("comparison", "ratings"), owner=COMPARISON)

COMPARISON_NAME = (TEXT, "The comparison's name; null in the rows of a trend.")
TREND_NAME = (TEXT, "The trend's name; null in the rows of a comparison.")
SENSE = (INT, "The sense's number within its word, from 1 for the commonest.")
LOW, HIGH = (DOUBLE, "Lower end of the 95% interval."), (DOUBLE, "Upper end of the 95% interval.")

table(
    "meanings", [SENSES],
    "One row per comparison and word whose senses were looked for.",
    comparison=TEXT, word=TEXT,
    change=(DOUBLE, "The graded change of meaning. It ranks words and is no test: it is above 0 for any word."),
    p=(DOUBLE, "The p-value for the senses' shares being the same on both sides; 1 for a word of one sense, and "
       "null if a side has too few uses."),
    q=(DOUBLE, "Benjamini-Hochberg's adjusted p, over these words."),
    senses=(INT, "How many senses were found."),
    share_moved=(DOUBLE, "The share of uses that would have to change sense for the sides to be alike."),
    uses_a=(INT, "Uses sampled on A."), uses_b=(INT, "Uses sampled on B."),
    forms=(TEXT, "The forms that were sampled, commonest first."),
)  # fmt: skip
table(
    "senses", [SENSES, TREND_SENSES],
    "One row per comparison or trend, word and sense.",
    comparison=COMPARISON_NAME, trend=TREND_NAME, word=TEXT, sense=SENSE,
    label=(TEXT, "The words near it that most set this sense apart."), uses=(INT, "Sampled uses."),
    share_a=(DOUBLE, "Its share of the word's uses on A, weighted as in the test; null in a trend."),
    low_a=LOW, high_a=HIGH,
    share_b=(DOUBLE, "Its share of the word's uses on B, weighted as in the test; null in a trend."),
    low_b=LOW, high_b=HIGH,
)  # fmt: skip
table(
    "sense_uses", [SENSES, TREND_SENSES],
    "One row per comparison or trend, and sampled use of a word. See `sense_lines`.",
    comparison=COMPARISON_NAME, trend=TREND_NAME, word=TEXT, sense=SENSE, side=TEXT, article_id=INT, position=INT,
    length=(INT, "Its tokens: more than 1 for a phrase."),
    rank=(INT, "1 for the use that is most typical of its sense."),
)  # fmt: skip
table(
    "sense_shares", [TREND_SENSES],
    "One row per trend, word, sense, side and span of periods in which the word was sampled.",
    trend=(TEXT, "The trend's name."), word=TEXT, sense=SENSE, side=TEXT,
    period=(DATE, "The first day of the span's first period."),
    last_period=(DATE, "The first day of the span's last period."),
    share=(DOUBLE, "The sense's share of the word's uses."), low=LOW, high=HIGH,
    uses=(INT, "Sampled uses of the word, in any sense."),
)  # fmt: skip
table(
    "encodings", [ENCODINGS],
    "One row per encoder and line that it has encoded. They are kept while any senses rest on that encoder.",
    encoder=(TEXT, "The model, its revision and its layer."), line=(LONG, "A hash of the word and its context."),
    vector=(FLOATS, "The word's vector, followed by the mean of the other words in the line."),
)  # fmt: skip
table(
    "change_evaluations", [CHANGE_EVALUATION],
    "One row per comparison, file of words with rated change, and measure.",
    comparison=TEXT, ratings=(TEXT, "The file's path."), measure=(TEXT, "The column or measure that is scored."),
    words=(INT, "Rated words that the measure has a value for."), rated=(INT, "Words in the file."),
    spearman=DOUBLE, spearman_low=DOUBLE, spearman_high=DOUBLE, pearson=DOUBLE,
)  # fmt: skip
describe(
    "meaning_verdicts",
    verdict="'senses differ'; 'only surroundings' if they were not shown to, but the contexts were; "
    "'no difference shown'; or 'too few uses'.",
)
