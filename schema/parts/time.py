"""Trends of one subcorpus or two, and slants."""

from lexhouse.schema.definitions import BOOL, DATE, DOUBLE, INT, LONG, TEXT, TEXTS, describe, kind, table
from lexhouse.schema.parts.comparisons import COMPARISON

TREND = kind("trend", key="trend", made_by="trend")
SLANT = kind("slant", key=("comparison", "field"), owner=COMPARISON)

NAME, PERIOD = (TEXT, "The trend's name."), (DATE, "The first day of the period.")
WHEN = (TEXT, "'before' or 'after' the turning point. If the use came back, 'after' is the time between.")
LOW, HIGH = (DOUBLE, "Lower end of the 95% interval."), (DOUBLE, "Upper end of the 95% interval.")

table(
    "trends", [TREND],
    "One row per trend.",
    trend=NAME, a=(TEXT, "The subcorpus that is followed; null for all articles."),
    b=(TEXT, "The second subcorpus; null for a trend of one."),
    subcorpus=(TEXT, "What the articles were restricted to; null for nothing."), run_id=INT,
    every=(TEXT, "'decade', 'year', 'quarter' or 'month'."), unit=TEXT, keep_case=BOOL, group_by=TEXT,
    takes_turns=(BOOL, "Whether the groups follow one another, so that none could be compared with itself."),
    controls=(TEXT, "What was held equal, with commas between."),
    controls_note=(TEXT, "Why topic was not held equal."),
    undated=(INT, "Articles left out, since their dates are missing, too vague or far from all others."),
    repeated_share=DOUBLE,
    rise=(DOUBLE, "For two subcorpora: how much a straight line through `polarization` rises from first to last."),
    rise_low=LOW, rise_high=HIGH,
)  # fmt: skip
table(
    "trend_periods", [TREND],
    "One row per trend and period.",
    trend=NAME, period=PERIOD, label=(TEXT, "Its name, such as 2016, 2016 Q3 or 2001–2011."),
    is_merged=(BOOL, "Whether it joins several periods, of which some were too thin."),
    middle=(DATE, "The middle of the decade, year, quarter or month that has its median article."),
    articles=INT, words=LONG,
)  # fmt: skip
table(
    "trend_phrases", [TREND],
    "One row per trend and expression that was joined into one word.",
    trend=NAME, words=(TEXTS, "Its words."),
)  # fmt: skip
table(
    "changes", [TREND],
    "One row per trend of one subcorpus and tested word: the change in its use that fits best.",
    trend=NAME, word=TEXT, kind=TEXT, rank=(INT, "Place in the main list, by score; null for words outside it."),
    pattern=(TEXT, "'lasting'; 'burst' or, if longer, 'temporary' when the earlier use came back; 'recent' or 'early' "
             "when only the last or the first period that tells of it differs, so that it may be a burst."),
    turning_point=(DATE, "The first day of the new use."),
    returned=(DATE, "The first day on which the earlier use was back; null if it did not come back."),
    effect=(DOUBLE, "Unbiased squared distance between the mean uses before and after, within groups and outside "
            "the directions in which all words drift."),
    effect_low=LOW, effect_high=HIGH,
    drift=(DOUBLE, "The median word's effect between the same periods."),
    z=(DOUBLE, "The strength of the evidence for any change, at the best of all turning points."),
    score=(DOUBLE, "The part of z that goes beyond the drift. It gives p, and orders the main list."),
    p=DOUBLE, q=DOUBLE,
    per_million_before=(DOUBLE, "Occurrences per million words before."),
    per_million_after=(DOUBLE, "Occurrences per million words after."),
    groups=(INT, "Units of evidence that tell of the change."),
    groups_agreeing=(INT, "How many of them changed the way that the rest did."),
)  # fmt: skip
table(
    "trajectories", [TREND],
    "One row per trend, word with 20 occurrences, and period.",
    trend=NAME, word=TEXT, period=PERIOD, per_million=DOUBLE,
    distance=(DOUBLE, "For one subcorpus, how far its use has moved from the earlier one, in the direction of its "
              "change. For two, the `effect` between the sides. Null where it is too rare."),
    low=LOW, high=HIGH, per_million_a=DOUBLE, per_million_b=DOUBLE,
)  # fmt: skip
table(
    "change_collocates", [TREND],
    "One row per trend, changed word, stage and collocate that sets the stage apart.",
    trend=NAME, word=TEXT, stage=WHEN, rank=INT, collocate=TEXT,
    articles_before=(INT, "Articles in which it stands near the word, before."),
    articles_after=(INT, "Articles in which it stands near the word, after."),
)  # fmt: skip
table(
    "change_places", [TREND],
    "One row per trend, changed word, stage and typical occurrence. See `change_lines`.",
    trend=NAME, word=TEXT, stage=WHEN, rank=INT, article_id=INT, position=INT,
)  # fmt: skip
table(
    "polarization", [TREND],
    "One row per trend of two subcorpora and period.",
    trend=NAME, period=PERIOD,
    value=(DOUBLE, "The chance of guessing the side from one word or pair of words; 0.5 if they talk alike. The mix of "
           "groups is held equal over time."),
    low=LOW, high=HIGH,
    unlinked=(DOUBLE, "The value among the period's own groups, whoever they are."),
    groups_a=(INT, "Groups on A, or else articles."), groups_b=(INT, "Groups on B, or else articles."),
)  # fmt: skip
table(
    "polarizing_terms", [TREND],
    "One row per trend of two subcorpora, period, side and each of the terms that add most to its polarisation.",
    trend=NAME, period=PERIOD, side=(TEXT, "The side that uses it more."), rank=INT,
    term=(TEXT, "A word, or two adjacent words."), part=(DOUBLE, "What it adds to `polarization.unlinked`."),
    per_million_a=DOUBLE, per_million_b=DOUBLE,
)  # fmt: skip
table(
    "slants", [SLANT],
    "One row per comparison, field and value: its place on a scale from A to B that was learned without it.",
    comparison=TEXT, field=TEXT, value=TEXT,
    score=(DOUBLE, "0 is midway between the sides, and higher is more like B. The unit is the standard deviation of "
           "single articles."),
    low=LOW, high=HIGH, articles=INT,
    side=(TEXT, "'a' or 'b' if most of its articles are on that side; otherwise null."),
)  # fmt: skip
table(
    "slant_terms", [SLANT],
    "One row per comparison, field, side and each of the terms that weigh most on the scale.",
    comparison=TEXT, field=TEXT, side=TEXT, rank=INT, term=(TEXT, "A word, or two adjacent words."),
)  # fmt: skip
describe(
    "changed_words",
    trend=NAME[1],
    collocates_before="The collocates that most set the earlier use apart.",
    collocates_after="The collocates that most set the new use apart.",
)
