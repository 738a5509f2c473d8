"""Verbs that bring articles in."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexhouse.runtime.resources import few_collections
from lexhouse.settings import Loading, take
from lexhouse.verbs.base import File, Verbs

if TYPE_CHECKING:
    from pandas import DataFrame


class LoadingVerbs(Verbs):
    """Load articles"""

    def load(
        self, *paths: File | DataFrame | Sequence[File | DataFrame], source: str | None = None,
        lang: str | None = None, text_column: str | None = None, title_column: str | None = None,
        source_column: str | None = None, date_column: str | None = None, id_column: str | None = None,
        metadata: File | None = None, metadata_id_column: str | None = None, name_pattern: str | None = None,
        article_element: str | None = None, vertical_cells: str | None = None, input_format: str | None = None,
        encoding: str | None = None, date_order: str | None = None, skip_bad_rows: bool = False,
        on_changed: str = Loading.on_changed, tagger: str | None = None, dry_run: bool = False,
        threads: int | None = None,
    ) -> DataFrame:  # fmt: skip
        """Add articles from files, creating the warehouse if need be.

        Args:
            paths: Files, folders or archives. From Python, also data frames.
            source: The articles' source. Default: the source column, else the file's name.
            lang: Language code, such as en, it or cs. Default: detected.
            text_column: The column with the body, or 'none'. Default: by its name and content.
            title_column: The column with the title.
            source_column: The column with the source.
            date_column: The column with the date, or 'none'.
            id_column: The column with the article's id, or 'none'.
            metadata: A table of fields, joined to the articles by id or file name.
            metadata_id_column: That table's column with the id or file name.
            name_pattern: Take fields from the files' and folders' names, as in {source}/{year}_{party}.
            article_element: In vertical text, the element that holds an article.
            vertical_cells: In vertical text, what the cells hold, as in -,form,tag,lemma.
            input_format: Such as csv, lines, text or nexis. Default: by the file's ending and content.
            encoding: Such as utf-8 or cp1250. Default: detected.
            date_order: How to read 03/04/2019.
            skip_bad_rows: Keep unreadable rows in rejected_rows, and load the rest.
            on_changed: What to do when a known article comes with changes.
            tagger: spacy:MODEL lemmatises and tags in context.
            dry_run: Show the first articles as they would be stored, and write nothing.
            threads: Default: all that are allowed. With 1, a seed fixes training.

        Returns:
            A row per file, with what became of its articles. After a dry run, a row per article.

        Example:
            lexhouse load repubblica.csv giornale.jsonl.gz --lang it
        """
        options = take(Loading, locals(), {"metadata": metadata and str(metadata)})
        from lexhouse.etl.load import inputs_of, load, preview

        with few_collections(), self._database(threads) as database:
            inputs = inputs_of(paths)
            return preview(inputs, options) if dry_run else load(database, inputs, options)

    def override(
        self, *, lemmas: File | None = None, function_words: File | None = None,
        content_words: File | None = None, lang: str | None = None, clear: bool = False,
    ) -> DataFrame:  # fmt: skip
        """Set your own lemmas and function words, or list them.

        Args:
            lemmas: A file of forms, each with its lemma.
            function_words: A file of words to count as function words.
            content_words: A file of words to count as open-class.
            lang: Default: the warehouse's only language.
            clear: First remove the language's earlier overrides.

        Returns:
            All overrides.

        Example:
            lexhouse override --lemmas lemmas.csv
        """
        if lemmas or function_words or content_words or clear:
            from lexhouse.etl.overrides import override

            with self._writing() as session:
                files = [Path(file) if file else None for file in (lemmas, function_words, content_words)]
                override(session, lang, files[0], files[1], files[2], clear=clear)
        return self._frame(
            """select lang, form, lemma, null as is_open_class from lemma_overrides
               union all select lang, word, null, is_open_class from class_overrides order by all"""
        )

    def rename(self, old: str, new: str) -> DataFrame:
        """Rename a source, or merge it into another.

        Args:
            old: The source's name.
            new: Its new name, which may be another source's.

        Example:
            lexhouse rename "Italy - Il Giornale" "Il Giornale"
        """
        from lexhouse.etl.sources import rename

        with self._writing() as session:
            return rename(session, old, new)
