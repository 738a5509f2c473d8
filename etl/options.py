"""The options of `load`."""

from dataclasses import dataclass

from lexhouse.settings import Settings, option


@dataclass(frozen=True)
class Loading(Settings):
    source: str | None = option(None)
    lang: str | None = option(None)
    text_column: str | None = option(None)
    title_column: str | None = option(None)
    source_column: str | None = option(None)
    date_column: str | None = option(None)
    id_column: str | None = option(None)
    metadata: str | None = option(None)
    metadata_id_column: str | None = option(None)
    name_pattern: str | None = option(None)
    article_element: str | None = option(None)
    vertical_cells: str | None = option(None)
    input_format: str | None = option(None)
    encoding: str | None = option(None)
    date_order: str | None = option(None, among="dmy mdy ymd")
    skip_bad_rows: bool = option(False)
    on_changed: str = option("stop", among="stop replace keep add")
    tagger: str | None = option(None)
