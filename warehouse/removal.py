"""Removing articles, sources, subcorpora and results, after naming what depends on them."""

from collections.abc import Iterator, Sequence

import pandas as pd

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import counted
from lexhouse.schema.definitions import kinds, tables
from lexhouse.warehouse import alignments, anchors, results, runs, subcorpora
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session


def delete_articles(session: Session, article_ids: Sequence[int]) -> None:
    delete_tokens(session, article_ids)
    _delete(session, ("articles", "article_seals", "subcorpus_members"), article_ids)


def delete_tokens(session: Session, article_ids: Sequence[int]) -> None:
    """Delete the articles' tokens and their marks, and take the codes off them."""
    anchors.detach(session, article_ids)
    _delete(session, ("tokens", "boilerplate_spans", "quoted_spans"), article_ids)


def _delete(session: Session, names: Sequence[str], article_ids: Sequence[int]) -> None:
    for table in names if article_ids else ():
        session.execute(f"delete from {table} where article_id in (select unnest(?))", list(article_ids))


def next_article_id(session: Session) -> int:
    """An id above every one that any table has, so that a stale result never points into a new article."""
    highest = " union all ".join(
        f"select max({column}) as id from {name}"
        for name, table in tables().items()
        for column in table.types.keys() & {"article_id", "article_a", "article_b"}
    )
    return int(session.value(f"select coalesce(max(id), 0) + 1 from ({highest})"))


def drop(session: Session, name: str, kind: str | None, force: bool) -> pd.DataFrame:
    """Remove what has this name. Returns (kind, name, what happened to it) for it and its dependants."""
    kind, before, lines = _kind_of(session, name, kind), results.live(session), []
    if kind == "source":
        ids = session.column("select article_id from articles where source = ?", name)
        lines = [f"  its {counted(len(ids), 'article')} would be deleted"]
        users = [each for each in before if any(_holds(session, s, name) for s in each.inputs.subcorpora)]
        delete_articles(session, ids)
        session.execute("delete from source_aliases where source = ?", name)
    elif kind == "subcorpus":
        users = [each for each in before if name in each.inputs.subcorpora]
        for table in ("subcorpora", "subcorpus_members"):
            session.execute(f"delete from {table} where subcorpus = ?", name)
    else:
        (result,) = results.live(session, "kind = ? and name = ?", kind, name)
        if not result.kind.owner:
            results.refuse_if_owned(session, result, "Drop that instead.")
        users = [result, *filter(None, [alignments.own(session, name) if kind == "comparison" else None])]
        for each in users:
            results.remove(session, each)
        results.settle(session)
    subcorpora.refresh(session)
    left = {each.run_id for each in results.live(session)}
    affected = [
        (each.kind.name, each.name, "stale" if each.run_id in left else "dropped")
        for each in _with_descendants(users, before)
        if (each.run_id in left or each not in users) and (each.kind.owner or not each.owner)
    ]
    if not force and (affected or lines):
        lines += [f'  the {each} "{called}" would be {fate}' for each, called, fate in affected]
        raise LexhouseError(
            "\n".join([f'Dropping the {kind} "{name}":', *lines, "Pass --force to go ahead."])
        )
    runs.record(session, "drop", {"name": name, "kind": kind})
    return pd.DataFrame([(kind, name, "dropped"), *affected], columns=["kind", "name", "now"])


def _with_descendants(some: list[Result], every: list[Result]) -> Iterator[Result]:
    ids = {each.run_id for each in some}
    for each in every:
        if ids.intersection([each.run_id, each.owner, *each.inputs.parents]):
            ids.add(each.run_id)
            yield each


def _holds(session: Session, subcorpus: str | None, source: str) -> bool:
    query = "select count(*) from members(?) join articles using (article_id) where source = ?"
    return bool(session.value(query, subcorpus, source))


def _kind_of(session: Session, name: str, kind: str | None) -> str:
    known = ["source", "subcorpus", *(each.name for each in kinds().values() if each.made_by)]
    if kind is not None and kind not in known:
        raise unknown("kind", kind, known)
    named = session.rows(
        """from (select distinct 'source' as kind, source from articles
                 union all select 'subcorpus', subcorpus from subcorpora
                 union all select kind, name from runs where not is_dropped) where kind in ?""",
        [kind] if kind else known,
    )
    found = sorted({each for each, called in named if called == name})
    if "comparison" in found:  # what goes with it is no rival for its name
        parts = [each.name for each in kinds().values() if each.owner]
        parts += ["alignment"] if alignments.own(session, name) else []
        found = [each for each in found if each not in parts]
    if not found:
        raise unknown(kind or "source, subcorpus or result", name, [called for _, called in named])
    if len(found) > 1:
        raise LexhouseError(f'"{name}" is both a {" and a ".join(found)}. Say which with --kind.')
    return str(found[0])
