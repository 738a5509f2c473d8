"""The labels that users give to lines."""

from lexhouse.schema.definitions import INT, JSON, TEXT, table

table(
    "codes", [],
    "One row per coding scheme, coder and line.",
    scheme=(TEXT, "The name of a set of categories."), coder=(TEXT, "Who chose the code."),
    article_id=(INT, "The line's article; null while the warehouse does not have the coded words."),
    position=(INT, "The position of the line's first coded token; null along with the article."),
    code=(TEXT, "The category that the coder chose."),
    length=(INT, "The tokens that were coded; null counts as 1."), keyword=(TEXT, "The coded words."),
    anchor=(JSON, "The article and passage, by which the words are found again after a reload."),
)  # fmt: skip
table(
    "code_categories", [],
    "One row per coding scheme and category.",
    scheme=(TEXT, "The name of a set of categories."), code=(TEXT, "The category."),
    rank=(INT, "Its place in the scheme, from 1, which is its key in the app."),
)  # fmt: skip
