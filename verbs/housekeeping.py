"""Verbs that look after the warehouse."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.verbs.base import Verbs

if TYPE_CHECKING:
    from pandas import DataFrame


class HousekeepingVerbs(Verbs):
    """Look after the warehouse"""

    def runs(self, *, script: bool = False) -> DataFrame | str:
        """List what was run, and which results are stale.

        Args:
            script: Give a shell script that rebuilds every current result from the files, with their checksums.

        Example:
            lexhouse runs --script > rebuild.sh
        """
        if script:
            from lexhouse.verbs.script import script as commands

            with self._reading() as session:
                return commands(session, type(self))
        return self._frame(
            """select run_id, command, kind, name, date_trunc('second', started) as started, seconds,
                      is_stale, is_dropped, settings, versions
               from runs where kind is distinct from 'pooled space' order by run_id"""
        )

    def drop(self, name: str, *, kind: str | None = None, force: bool = False) -> DataFrame:
        """Remove a source, subcorpus or result.

        It first names what depends on it.

        Args:
            name: What to remove.
            kind: Where the name has two meanings: source, subcorpus, space, comparison or the like.
            force: Go ahead, though articles or other results are affected.

        Example:
            lexhouse drop cnn.com-vs-foxnews.com
        """
        from lexhouse.warehouse.removal import drop

        with self._writing() as session:
            return drop(session, name, kind, force)

    def compact(self) -> DataFrame:
        """Shrink the file after drops.

        Example:
            lexhouse compact
        """
        from pandas import DataFrame

        with self._database() as database:
            return DataFrame([database.compact()], columns=["bytes_before", "bytes_after"])
