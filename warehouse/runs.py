"""The one path of a result into the warehouse: check its name, reuse it or make it, and store it."""

import json
import platform
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from typing import Any

from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note
from lexhouse.schema.definitions import Kind, tables
from lexhouse.settings import Settings, flag
from lexhouse.warehouse import results
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session

LIBRARIES = ("lexhouse", "duckdb", "numpy", "scipy", "numba", "gensim", "scikit-learn", "simplemma")
# Rows by table, as `Session.insert` takes them and without the result's key. As pairs, a table may recur.
Rows = Mapping[str, Any] | Iterable[tuple[str, Any]]


@dataclass
class Run:
    """A result under way. What `options` holds is added to `settings`.

    `owner` is the run that it is part of, and `parts` are the kinds and names of the results that it will own.
    With `replace` it is always redone; with `renew`, only if the stored one cannot be reused.
    """

    command: str
    kind: Kind
    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    options: Sequence[Settings] = ()
    inputs: Inputs = field(default_factory=Inputs)
    owner: int | None = None
    parts: Sequence[tuple[Kind, str]] = ()
    replace: bool = False
    renew: bool = False
    fingerprint: str | None = None
    started: float = field(default_factory=time.time)

    def __post_init__(self) -> None:
        self.settings = self.settings | {
            key: value for each in self.options for key, value in asdict(each).items()
        }

    def reusable(self, session: Session, quietly: bool = False) -> Result | None:
        """The stored result, if it has the same method, settings and inputs; None if it is to be made.

        Call it in the session that reads the inputs. It refuses a name that holds anything else.
        """
        if not self.name.strip():
            raise LexhouseError(f"The {self.kind.name}'s name is empty.")
        self.fingerprint = self.inputs.fingerprint(session)
        earlier = results.find(session, self.kind, self.name)
        if earlier and earlier.owner != self.owner:
            results.refuse_if_owned(session, earlier, "Choose another name.")
        for taken in self._taken_parts(session, earlier):
            raise LexhouseError(
                f'The {self.kind.name} "{self.name}" needs the name of the {taken}. '
                "Drop that, or choose another --name."
            )
        if earlier is None or self.replace:
            return None
        if not (why := self._difference(session, earlier)):
            if not quietly:
                note(f"Reusing the {earlier}: same inputs and settings.")
            return earlier
        if self.renew:
            return None
        other = (
            f", or {'--prefix' if self.command == 'grid' else '--name'} to keep both"
            if self.kind.made_by
            else ""
        )
        raise LexhouseError(f"The {earlier} was made {why}. Pass --replace to redo it{other}.")

    def twin(self, session: Session) -> Result | None:
        """The same result, if it is stored by now and need not be replaced: another process may have made it."""
        earlier = results.find(session, self.kind, self.name)
        return earlier if earlier and not self.replace and not self._difference(session, earlier) else None

    def store(self, session: Session, rows: Rows = ()) -> Result:
        """Record the run and write its rows, in the place of an earlier result of its name."""
        for kind, name in session.rows(
            "select kind, name from runs where run_id = ? and is_dropped", self.owner
        ):
            raise LexhouseError(
                f'The {kind} "{name}" was dropped or replaced while this ran. Repeat the command.'
            )
        rival = results.find(session, self.kind, self.name)
        may_go = not rival or (
            rival.owner == self.owner
            and (self.replace or self.renew or not self.kind.made_by or not self._difference(session, rival))
        )
        if not may_go or self._taken_parts(session, rival):  # neither result is lost
            taken, self.name, rival = self.name, f"{self.name}-{next_id(session)}", None
            note(f'Another run has just taken the name "{taken}". This {self.kind.name} is "{self.name}".')
        if rival:
            results.remove(session, rival)
        run_id = record(
            session, self.command, self.settings, self.started, kind=self.kind.name, name=self.name,
            is_stale=self.inputs.have_changed(session, self.fingerprint, {}), inputs=json.dumps(asdict(self.inputs)),
            fingerprint=self.fingerprint, owner=self.owner, method_version=self.kind.version,
        )  # fmt: skip
        (result,) = results.live(session, "run_id = ?", run_id)
        add_rows(session, result, rows)
        if rival:
            results.settle(session)
        return result

    def _taken_parts(self, session: Session, earlier: Result | None) -> list[Result]:
        found = (results.find(session, kind, name) for kind, name in self.parts)
        return [part for part in found if part and not (earlier and part.owner == earlier.run_id)]

    def _difference(self, session: Session, earlier: Result) -> str | None:
        """How `earlier` was made otherwise, if it was. A setting that it lacks counts as having had its default."""
        if earlier.method_version != self.kind.version:
            return "by an earlier version of the method"
        defaults = {each.name: each.default for options in self.options for each in fields(options)}
        before, now = json.loads(json.dumps([defaults | earlier.settings, self.settings]))
        for key, value in now.items():
            if value != before[key] if key in before else value:
                was = "not given" if before.get(key) is None else str(before[key])[:60]
                return f"with other settings ({flag(key)} was {was})"
        known = {repr(Inputs.from_json(json.dumps(asdict(self.inputs)))): self.fingerprint or ""}
        has_changed = earlier.inputs.have_changed(session, earlier.fingerprint, known)
        if has_changed or not set(self.inputs.parents) <= set(earlier.inputs.parents):
            return "from inputs that have since changed"
        return None


def make[Data](
    database: Database, run: Run, read: Callable[[Session], Data], compute: Callable[[Data], Rows]
) -> Result:
    """Reuse the result, or else read, close the file, compute, and store the rows in one transaction."""
    with database.read() as session:
        if earlier := run.reusable(session):
            return earlier
        data = [read(session)]
    rows = compute(data.pop())  # so that `compute` can let go of it
    with database.write() as session:
        return run.store(session, rows)


def add_rows(session: Session, result: Result, rows: Rows) -> None:
    """Append rows to a result's tables, with its key and its run's id in the columns that are for them."""
    for table, each in rows.items() if isinstance(rows, Mapping) else rows:
        known = result.key | {"run_id": result.run_id}
        session.insert(
            table, each, **{key: value for key, value in known.items() if key in tables()[table].types}
        )


def record(
    session: Session, command: str, settings: Mapping[str, Any], started: float | None = None, **columns: Any
) -> int:
    """Add a row to `runs`, and return its id. By itself, that is for a command which makes no result."""
    from importlib.metadata import distributions

    versions = {name: each.version for name in LIBRARIES for each in distributions(name=name)}
    run_id, started = next_id(session), started or time.time()
    session.insert_row(
        "runs",
        run_id=run_id,
        command=command,
        settings=json.dumps(settings, ensure_ascii=False),
        versions=json.dumps({"python": platform.python_version()} | versions),
        started=datetime.fromtimestamp(started, UTC).replace(tzinfo=None),
        seconds=time.time() - started,
        **{"is_stale": False, "is_dropped": False} | columns,
    )
    return run_id


def next_id(session: Session) -> int:
    return int(session.value("select coalesce(max(run_id), 0) + 1 from runs"))
