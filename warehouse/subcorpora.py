"""Subcorpora: a source, `field=value`, or a saved condition whose members are kept as rows."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import duckdb

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import counted, note
from lexhouse.warehouse import anchors, runs
from lexhouse.warehouse.results import refresh_staleness
from lexhouse.warehouse.session import Session, literal, quoted

if TYPE_CHECKING:
    import pandas as pd

OWN_COLUMNS = (
    *("article_id", "source", "external_id", "published", "published_precision", "title", "text"),
    *("title_tokens", "lang", "meta", "n_tokens", "n_words"),
)


def resolve(session: Session, name: str) -> str:
    """`name` as it is stored, if it has articles."""
    name = unicodedata.normalize("NFC", name)
    for spelling in dict.fromkeys([name, re.sub(r"\s*=\s*", "=", name.strip(), count=1)]):
        if session.value("select count(*) from members(?)", spelling):
            return spelling
    saved = session.column("select subcorpus from subcorpora")
    if name in saved:
        raise LexhouseError(f'The subcorpus "{name}" has no articles.')
    if "=" in name:
        field, value = (part.strip() for part in name.split("=", 1))
        check_field(session, field)
        values = session.column(
            "select distinct value from article_fields where field = ? limit 20000", field
        )
        raise unknown("article with", name, [f"{field}={each}" for each in values if each] or [value])
    raise unknown("source or subcorpus", name, session.column("select distinct source from articles") + saved)


def resolve_optional(session: Session, name: str | None) -> str | None:
    if name is None and not session.value("select count(*) from articles"):
        raise LexhouseError("The warehouse has no articles. Add some with `lexhouse load`.")
    return None if name is None else resolve(session, name)


def token_count(session: Session, name: str | None) -> int:
    query = "select sum(n_tokens) from articles semi join members(?) using (article_id)"
    return int(session.value(query, name))


def check_field(session: Session, field: str) -> None:
    known = session.column("select distinct field from article_fields order by 1")
    if field not in known:
        raise unknown("field", field, known)


def resolve_sides(session: Session, names: Sequence[str]) -> list[str]:
    """Two or more subcorpora that share no article."""
    if len(names) < 2:
        raise LexhouseError("Name two subcorpora to compare: each a source, field=value or a saved name.")
    sides = [resolve(session, name) for name in names]
    for a, b in combinations(sides, 2):
        if shared := session.value(
            "select count(*) from members(?) join members(?) using (article_id)", a, b
        ):
            raise LexhouseError(
                f'"{a}" and "{b}" share {counted(shared, "article")}, so they cannot be compared. '
                "Define two that do not overlap with `lexhouse subcorpus`."
            )
    return sides


def listing(session: Session, name: str | None) -> pd.DataFrame:
    """The saved subcorpora, or one of them."""
    saved = session.column("select subcorpus from subcorpora")
    if name is not None and (name := unicodedata.normalize("NFC", name)) not in saved:
        raise LexhouseError(f"{unknown('saved subcorpus', name, saved)} Define it with --where.")
    return session.frame(
        """select subcorpus, count(article_id) as articles, coalesce(sum(n_words), 0) as words, condition
           from subcorpora left join subcorpus_members using (subcorpus) left join articles using (article_id)
           where $1::varchar is null or subcorpus = $1 group by all order by 1""",
        name,
    )


def save(session: Session, name: str, condition: str, replace: bool) -> None:
    name = unicodedata.normalize("NFC", name)
    if not name.strip() or "=" in name:
        raise LexhouseError(f'"{name}" cannot name a subcorpus: a name is not empty, and has no "=".')
    if session.value("select count(*) from articles where source = ?", name):
        raise LexhouseError(f'"{name}" is a source already. Choose another name.')
    earlier = session.value("select condition from subcorpora where subcorpus = ?", name)
    if earlier not in (None, condition) and not replace:
        raise LexhouseError(f'The subcorpus "{name}" is already: {earlier}. Pass --replace to change it.')
    try:
        parsed = session.connection.extract_statements(f"select 1 where (\n{condition}\n)")
        if len(parsed) != 1:
            raise LexhouseError("--where takes one condition, not statements.")
        if not _fill(session, name, condition):
            raise LexhouseError(f"No article meets the condition: {condition}. Nothing was saved.")
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        cause = str(error).split("\n\nLINE")[0]
        raise LexhouseError(f"--where cannot be run. Text goes in single quotes. {cause}") from error
    if earlier != condition:
        session.execute("delete from subcorpora where subcorpus = ?", name)
        run_id = runs.record(session, "subcorpus", {"name": name, "where": condition})
        session.insert_row("subcorpora", subcorpus=name, condition=condition, run_id=run_id)
    if re.search(r"\b(published|year)\b", condition, re.IGNORECASE):
        _note_undated(session, condition)
    refresh_staleness(session)


def refresh(session: Session, may_refuse: bool = True) -> None:
    """Bring saved subcorpora, codes and the staleness of results up to date with the articles.

    A change that breaks a subcorpus is refused. Where it is too late for that, the subcorpus is emptied.
    """
    anchors.reattach(session)
    for name, condition in session.rows("select subcorpus, condition from subcorpora"):
        if may_refuse and session.value("select count(*) from articles where source = ?", name):
            raise LexhouseError(f'"{name}" is a saved subcorpus, so it cannot also be a source.')
        try:
            _fill(session, name, condition)
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            cause = str(error).splitlines()[0]
            if may_refuse or not isinstance(error, duckdb.BinderException):
                advice = (
                    "Drop or redefine it first" if may_refuse else "Undo the other program's change there"
                )
                raise LexhouseError(
                    f'The subcorpus "{name}" ({condition}) would stop working, so nothing was changed. '
                    f"{advice}. {cause}"
                ) from error
            note(f'The subcorpus "{name}" ({condition}) has stopped working, and is empty. {cause}')
    refresh_staleness(session)


def _fill(session: Session, name: str, condition: str) -> int:
    session.execute("delete from subcorpus_members where subcorpus = ?", name)
    query = f"select ?, article_id from ({_typed_articles(session)}) articles where (\n{condition}\n)"
    return int(session.value(f"insert into subcorpus_members {query}", name))


def _typed_articles(session: Session) -> str:
    """A query for the articles, with each field as a column of the narrowest type that holds its values."""
    kinds = session.rows(
        r"""select field, case when bool_and(regexp_full_match(value, '-?(0|[1-9]\d{0,17})')) then 'bigint'
                   when bool_and(regexp_full_match(value, '-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d\d?)?'))
                   then 'double'
                   when bool_and(lower(value) in ('true', 'false')) then 'boolean' else 'varchar' end
            from article_fields
            where lower(field) not in ? and field not in ('year', '') group by all order by 1""",
        list(OWN_COLUMNS),
    )
    columns = [*OWN_COLUMNS, "coalesce(try_cast(meta ->> 'year' as bigint), year(published)) as year"]
    for field, kind in kinds:
        pointer = "/" + field.replace("~", "~0").replace("/", "~1")
        columns.append(f"(meta ->> {literal(pointer)})::{kind} as {quoted(field)}")
    return f"select {', '.join(columns)} from articles"


def _note_undated(session: Session, condition: str) -> None:
    """Count the undated articles that only their missing date keeps out: the condition is null for them."""
    articles = f"({_typed_articles(session)}) articles"
    undated = session.value(
        f"select count(*) from {articles} where published is null and (\n{condition}\n) is null"
    )
    if undated:
        note(f"The condition on dates leaves out {counted(undated, 'undated article')}.")
    vague = session.value(
        f"select count(*) from {articles} where published_precision != 'day' and (\n{condition}\n)"
    )
    if vague and "published" in condition.lower():
        note(f"{counted(vague, 'member')} with only a year or month counted as its first day.")
