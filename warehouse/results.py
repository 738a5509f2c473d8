"""Stored results of every kind: finding them, marking them stale, and dropping them."""

import json
from dataclasses import dataclass
from typing import Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.schema.definitions import Kind, kinds
from lexhouse.settings import flag
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.session import Session


@dataclass(frozen=True)
class Result:
    """A result that has not been dropped, as its row of `runs` describes it."""

    run_id: int
    kind: Kind
    name: str
    command: str
    settings: dict[str, Any]
    inputs: Inputs
    fingerprint: str | None
    is_stale: bool
    owner: int | None
    method_version: int

    @property
    def key(self) -> dict[str, Any]:
        """The values by which its rows are known, per column."""
        if len(self.kind.key) > 1:
            return {column: self.settings[column] for column in self.kind.key}
        return {column: self.run_id if column == "run_id" else self.name for column in self.kind.key}

    def __str__(self) -> str:
        return f'{self.kind.name} "{self.name}"'


def live(session: Session, condition: str = "true", *values: Any) -> list[Result]:
    """The results whose runs meet a SQL condition, oldest first, so parents come before what is built on them."""
    rows = session.rows(
        f"""select run_id, kind, name, command, settings, inputs, fingerprint, is_stale, owner,
                   coalesce(method_version, 1)
            from runs where kind is not null and not is_dropped and {condition} order by run_id""",
        *values,
    )
    return [
        Result(run_id, kinds()[kind], name, command, json.loads(settings), Inputs.from_json(inputs), *rest)
        for run_id, kind, name, command, settings, inputs, *rest in rows
    ]


def find(session: Session, kind: Kind, name: str) -> Result | None:
    return next(iter(live(session, "kind = ? and name = ?", kind.name, name)), None)


def choose(session: Session, kind: Kind, name: str | None) -> Result:
    """The named result, or the only one of its kind. Says so if it is stale."""
    named = {result.name: result for result in live(session, "kind = ?", kind.name)}
    if not named:
        raise LexhouseError(f"There is no {kind.name} yet. Make one with `lexhouse {kind.made_by}`.")
    if name is None and len(named) > 1:
        raise LexhouseError(f"Name the {kind.name} with {flag(kind.name)}. Choose from: {', '.join(named)}.")
    if name is not None and name not in named:
        raise unknown(kind.name, name, named)
    result = named[next(iter(named)) if name is None else name]
    if result.is_stale:
        session.note_once(f"The {result} is stale: its inputs have changed. Redo it with --replace.")
    return result


def refresh_staleness(session: Session) -> None:
    """Mark every result whose inputs have changed, and unmark those whose inputs are as they were."""
    known: dict[str, str] = {}
    for result in live(session):
        is_stale = result.inputs.have_changed(session, result.fingerprint, known)
        if is_stale != result.is_stale:
            session.execute("update runs set is_stale = ? where run_id = ?", is_stale, result.run_id)


def refuse_if_owned(session: Session, result: Result, advice: str) -> None:
    """A result that is part of another, as a comparison's spaces are, changes only with it."""
    for owner in live(session, "run_id = ?", result.owner):
        raise LexhouseError(f"The {result} is part of the {owner}. {advice}")


def remove(session: Session, result: Result) -> None:
    """Delete a result and those that it owns. Call `settle` afterwards."""
    for part in live(session, "owner = ?", result.run_id):
        remove(session, part)
    condition = " and ".join(f"{column} = ?" for column in result.key)
    owned = [kind for kind in kinds().values() if kind.owner == result.kind and {*result.key} <= {*kind.key}]
    for table in {table for kind in [result.kind, *owned] for table in kind.tables}:
        session.execute(f"delete from {table} where {condition}", *result.key.values())
    session.execute("delete from designs where run_id = ?", result.run_id)
    session.execute("update runs set is_dropped = true, is_stale = true where run_id = ?", result.run_id)


def settle(session: Session) -> None:
    """After a removal: delete the shared results that nothing is built on, and mark what is now stale."""
    results = live(session)
    needed = {parent for result in results for parent in result.inputs.parents}
    for result in results:
        if result.kind.is_shared and result.run_id not in needed:
            remove(session, result)
    refresh_staleness(session)
