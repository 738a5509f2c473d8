"""Source names: taking them from files' names, pointing out those that may be one source, and merging them."""

from __future__ import annotations

import hashlib
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl import marks
from lexhouse.runtime.messages import counted, note
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.runs import record
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    import pandas as pd

SHOWN = 8


class SourceNames:
    """What sources are called in the warehouse. A name from a file's name belongs to the folder that it came from.

    So cnn/articles.csv and fox/articles.csv never become one source, in one load or in two, renamed or not.

    Attributes:
        claimed: This load's names, each with a hash of its folder and its source, to be recorded with the run.
    """

    def __init__(self, session: Session, is_correcting: bool) -> None:
        self._is_correcting = is_correcting
        self._aliases = dict(session.rows("select alias, source from source_aliases"))
        self._owners: dict[str, dict[str, str]] = defaultdict(dict)  # per name and folder: the source now
        self.claimed: set[tuple[str, str, str]] = set()
        history = (
            "select command, settings from runs where command in ('load', 'rename', 'drop') order by run_id"
        )
        for command, written in session.rows(history):
            settings = json.loads(written)
            for name, folder, source in settings.get("named_by_file", ()):
                self._owners[name][folder] = source
            old = settings.get("old") or (
                command == "drop" and settings.get("kind") == "source" and settings["name"]
            )
            for owners in self._owners.values() if old else ():
                for folder in [folder for folder, source in owners.items() if source == old]:
                    del owners[folder]
                    if command == "rename":
                        owners[folder] = settings["new"]
        self._earlier = sorted({source for owners in self._owners.values() for source in owners.values()})

    def of_column(self, name: str) -> str:
        return self._aliases.get(name, name)

    def of_file(self, name: str, origin: Path, file: str, holds_it: Callable[[str], bool]) -> str:
        """The source for a name found in the folder `origin`. `holds_it` tells a file that was only moved."""
        owners, folder = self._owners[name], hashlib.sha256(bytes(origin)).hexdigest()[:16]
        source = owners.get(folder) or next(filter(holds_it, owners.values()), None)
        if source is None and self._is_correcting:  # corpus-fixed.csv corrects corpus.csv
            source = next(filter(holds_it, self._earlier), None)
        if source is None and name in owners.values():
            raise LexhouseError(
                f'{file} names no source, nor does a file from elsewhere, and both would become "{name}". '
                "Load each with its own --source, or both with one."
            )
        owners[folder] = source = source or (name if owners else self.of_column(name))
        self.claimed.add((name, folder, source))
        return source


def lookalikes(names: Collection[str]) -> list[tuple[str, str]]:
    """Pairs (shorter, longer) that differ only in case and spacing, or where one contains the other."""
    words = {name: re.findall(r"[^\W_]+", name.casefold())[:12] for name in names}
    by_letters = defaultdict(list)
    for name, parts in words.items():
        by_letters["".join(parts)].append(name)
    pairs = set()
    for name, parts in words.items():
        for first in range(len(parts)):
            for last in range(first + 1, len(parts) + 1):
                letters = "".join(parts[first:last])
                if len(letters) > 2 or last - first == len(parts):
                    pairs |= {(other, name) for other in by_letters.get(letters, ()) if other != name}
    return sorted({(a, b) if (len(a), a) < (len(b), b) else (b, a) for a, b in pairs})


def note_lookalikes(session: Session, among: Collection[str]) -> None:
    sizes = dict(session.rows("select source, count(*) from articles group by all"))
    pairs = [pair for pair in lookalikes(sizes) if pair[0] in among or pair[1] in among]
    pairs.sort(key=lambda pair: -min(sizes[name] for name in pair))
    if pairs:
        lines = ["These may be one source. `lexhouse rename OLD NEW` merges two:"]
        lines += [f'  "{a}" ({sizes[a]:,}) and "{b}" ({sizes[b]:,})' for a, b in pairs[:SHOWN]]
        if len(pairs) > SHOWN:
            lines.append(f"  and {len(pairs) - SHOWN} more; `lexhouse stats --by source` lists all sources")
        note("\n".join(lines))


def rename(session: Session, old: str, new: str) -> pd.DataFrame:
    """Give a source another name, which may be another source's."""
    old, new = (unicodedata.normalize("NFC", name).strip() for name in (old, new))
    known = session.column("select distinct source from articles")
    if old not in known:
        raise unknown("source", old, known)
    if not new or new == old:
        raise LexhouseError("The new name must not be empty, or the same as the old one.")
    twice = session.value(
        """select count(*) from articles
           where source = ? and digest in (select digest from articles where source = ?)""",
        old,
        new,
    )
    if twice:
        note(f'"{new}" now has {counted(twice, "article")} twice: both sources had them.')
    moved = session.value("update articles set source = ? where source = ?", new, old)
    session.execute("update source_aliases set source = ? where source = ?", new, old)
    session.execute("delete from source_aliases where alias in (?, ?)", new, old)
    session.insert_row("source_aliases", alias=old, source=new)
    for name in session.column("select subcorpus from subcorpora where contains(condition, ?)", old):
        note(f'The condition of the subcorpus "{name}" still names "{old}". Redefine it with --replace.')
    marks.refresh(session, [new])
    subcorpora.refresh(session)
    record(session, "rename", {"old": old, "new": new})
    return session.frame(
        "select source, ? as moved, count(*) as articles from articles where source = ? group by source",
        moved,
        new,
    )
