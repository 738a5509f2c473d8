"""Stretches of tokens that are boilerplate, or quoted."""

from lexhouse.schema.definitions import BOOL, INT, TEXT, describe, table

table(
    "boilerplate_spans", [],
    "One row per stretch of tokens that comparisons leave out. Spans never overlap.",
    article_id=INT, first_position=INT, last_position=INT, rule=TEXT, pattern=TEXT,
)  # fmt: skip
table(
    "boilerplate_patterns", [],
    "One row per pattern that a user has added or exempted.",
    pattern=TEXT, is_exempt=BOOL,
)  # fmt: skip
table(
    "quoted_spans", [],
    "One row per stretch of tokens inside quotation marks. Spans never overlap.",
    article_id=INT, first_position=INT, last_position=INT,
)  # fmt: skip
describe("words", is_quoted="Whether it is inside quotation marks, or one of them.")
