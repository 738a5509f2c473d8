"""Verbs for reading articles, and for coding lines."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lexhouse.errors import LexhouseError
from lexhouse.verbs.base import File, Verbs

if TYPE_CHECKING:
    from pandas import DataFrame

PATIENCE = 0.5  # seconds for which the app waits for a command that is writing, before it says so


class BrowsingVerbs(Verbs):
    """Browse and code the evidence"""

    def serve(self, *, port: int | None = None, no_browser: bool = False) -> None:
        """Read, cite and code the evidence in a browser.

        It prints the app's address and runs until Ctrl-C. Only you can reach it, and other commands work meanwhile.

        Args:
            port: 0 is any free one. Default: 8765, or else any.
            no_browser: Do not open a browser.

        Example:
            lexhouse serve
        """
        from lexhouse.warehouse.database import Busy
        from lexhouse.web.server import serve

        with self._database() as database:
            database.patience = PATIENCE
            with suppress(Busy), database.read(quick=True):  # refuses what is no warehouse
                pass
            serve(database, port, open_browser=not no_browser)

    def show(self, article: str | int, *, position: int | None = None) -> DataFrame:
        """Print one article, with its fields and its aligned versions.

        Args:
            article: An article_id, as `kwic` prints it, or the article's id in your file.
            position: Mark the token at this position, as `kwic` prints it.

        Returns:
            The article's row of `articles`.

        Example:
            lexhouse show 120 --position 57
        """
        from lexhouse.warehouse.queries.articles import find_article

        with self._reading() as session:
            query = "select * exclude (digest, run_id) from articles where article_id = ?"
            row = session.frame(query, find_article(session, str(article)))
        if position is not None and not 0 <= position < (tokens := row["n_tokens"].iloc[0]):
            raise LexhouseError(f"--position {position} is outside the article, whose last is {tokens - 1}.")
        row.attrs["position"] = position
        return row

    def codes_import(
        self, file: File, *, scheme: str | None = None, coder: str | None = None, replace: bool = False
    ) -> DataFrame:
        """Take coded lines from a spreadsheet.

        Its columns are article_id and position, as `kwic` gives them, and code. It may have coder and scheme too, or
        a column for each coder: code_anna, code_ben.

        Args:
            file: A workbook, or a CSV or TSV file.
            scheme: The name of the set of categories. Default: the file's, else the only one.
            coder: Who coded the lines. Default: the file's, else the file's name.
            replace: Change codes that a coder has given before.

        Returns:
            For each scheme and coder, the codes that were added, changed and already there.

        Example:
            lexhouse codes import anna.xlsx --scheme stance --coder anna
        """
        from lexhouse.etl.code_sheets import import_codes

        with self._database() as database:
            return import_codes(database, Path(file), scheme, coder, replace)

    def codes_agreement(self, *, scheme: str | None = None) -> DataFrame:
        """Measure how well coders agree, by Krippendorff's alpha.

        Args:
            scheme: The name of a set of categories. Default: all.

        Returns:
            For each scheme: coders, lines, shared_lines, agreement, alpha, and its 95% interval from low to high.

        Example:
            lexhouse codes agreement --scheme stance
        """
        from lexhouse.analysis.agreement import agreement

        with self._reading() as session:
            return agreement(session, scheme)
