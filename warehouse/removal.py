"""Removing articles, sources, subcorpora and results, after naming what depends on them."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import counted
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.lookup import refuse_owned_space
from lexhouse.warehouse.session import Session

KINDS = ("source", "subcorpus", "space", "comparison", "alignment", "study")


def delete_articles(session: Session, article_ids: Sequence[int]) -> None:
    for table in ("articles", "tokens", "boilerplate_spans", "subcorpus_members") if article_ids else ():
        session.execute(f"delete from {table} where article_id in (select unnest(?))", list(article_ids))


def drop(session: Session, name: str, kind: str | None, force: bool) -> pd.DataFrame:
    """Remove what has this name. Returns (kind, name, what happened to it) for it and its dependants."""
    kind = _kind_of(session, name, kind)
    before = runs.live_results(session)
    parts = []
    if kind == "space":
        refuse_owned_space(session, name, "Drop that instead.")
    if kind == "source":
        ids = session.column("select article_id from articles where source = ?", name)
        parts = [counted(len(ids), "article")]
        users = [run for run in before if any(_holds(session, s, name) for s in run["inputs"].subcorpora)]
        delete_articles(session, ids)
        session.execute("delete from source_aliases where source = ?", name)
    elif kind == "subcorpus":
        users = [run for run in before if name in run["inputs"].subcorpora]
        for table in ("subcorpora", "subcorpus_members"):
            session.execute(f"delete from {table} where subcorpus = ?", name)
    else:
        own = [kind, "alignment"] if kind == "comparison" else [kind]
        users = [run for run in before if run["name"] == name and run["kind"] in own]
        for each in own:
            runs.drop_result(session, each, name)
    subcorpora.refresh(session)
    left = {run["run_id"] for run in runs.live_results(session)}
    affected = [
        (run["kind"], run["name"], "stale" if run["run_id"] in left else "dropped")
        for run in _with_descendants(users, before)
        if (run["run_id"] in left or run not in users)
        and (run["kind"], run["command"]) != ("space", "compare")
    ]
    if not force and (affected or kind == "source"):
        lines = [f'  the {each} "{called}" would be {fate}' for each, called, fate in affected]
        lines = [f"  its {part} would be deleted" for part in parts] + lines
        raise LexhouseError(
            "\n".join([f'Dropping the {kind} "{name}":', *lines, "Pass --force to go ahead."])
        )
    runs.Run("drop", {"name": name, "kind": kind}).record(session)
    return pd.DataFrame([(kind, name, "dropped"), *affected], columns=["kind", "name", "now"])


def _with_descendants(some: list[dict[str, Any]], every: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    ids = {run["run_id"] for run in some}
    for run in every:  # parents are older, so they come first
        if run["run_id"] in ids or ids.intersection(run["inputs"].parents):
            ids.add(run["run_id"])
            yield run


def _holds(session: Session, subcorpus: str | None, source: str) -> bool:
    query = "select count(*) from members(?) join articles using (article_id) where source = ?"
    return bool(session.value(query, subcorpus, source))


def _kind_of(session: Session, name: str, kind: str | None) -> str:
    if kind is not None and kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    named = session.rows(
        """select distinct 'source', source from articles
           union all select 'subcorpus', subcorpus from subcorpora
           union all select kind, name from runs where kind in ? and not is_dropped""",
        list(KINDS),
    )
    named = [pair for pair in named if kind in (None, pair[0])]
    kinds = sorted({each for each, called in named if called == name})
    if "comparison" in kinds and "alignment" in kinds:
        kinds.remove("alignment")  # it goes with its comparison
    if not kinds:
        raise unknown(kind or "source, subcorpus or result", name, [called for _, called in named])
    if len(kinds) > 1:
        raise LexhouseError(f'"{name}" is both a {" and a ".join(kinds)}. Say which with --kind.')
    return str(kinds[0])
