"""The options of `load`."""

from dataclasses import dataclass

from lexhouse.settings import Settings, option


@dataclass(frozen=True)
class Loading(Settings):
    source: str | None = option(
        None, "The articles' source. Default: the source column, else the file's name."
    )
    lang: str | None = option(None, "Language code, such as en, it or cs. Default: detected.")
    text_column: str | None = option(None, "The column with the body, or 'none'.")
    title_column: str | None = option(None, "The column with the title.")
    source_column: str | None = option(None, "The column with the source.")
    date_column: str | None = option(None, "The column with the date, or 'none'.")
    id_column: str | None = option(None, "The column with the article's id, or 'none'.")
    metadata: str | None = option(None, "A table of fields, joined to the articles by id or file name.")
    metadata_id_column: str | None = option(None, "That table's column with the id or file name.")
    name_pattern: str | None = option(None, "Take fields from the files' names, as in {year}_{party}.")
    article_element: str | None = option(None, "In vertical text, the element that holds an article.")
    vertical_cells: str | None = option(
        None, "In vertical text, what the cells hold, such as -,form,tag,lemma."
    )
    input_format: str | None = option(
        None, "Such as csv, json, lines or text. Default: by ending and content."
    )
    encoding: str | None = option(None, "Such as utf-8 or cp1250. Default: detected.")
    date_order: str | None = option(None, "How to read 03/04/2019.", among="dmy mdy ymd")
    skip_bad_rows: bool = option(False, "Keep unreadable rows in rejected_rows, and load the rest.")
    on_changed: str = option(
        "stop", "What to do when a known article comes with changes.", among="stop replace keep add"
    )
    tagger: str | None = option(None, "spacy:MODEL lemmatises and tags in context.")
