"""Runs: what made each result, when it can be reused, and when it has gone stale."""

import hashlib
import json
import platform
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import note
from lexhouse.settings import flag
from lexhouse.warehouse.session import Session

# The tables that hold each kind of named result, and the column that holds its name.
RESULT_TABLES = {
    "space": ("space", ["spaces", "vectors", "output_vectors", "grid_cosines"]),
    "alignment": ("comparison", ["alignments", "alignment_sides", "alignment_thresholds"]),
    "comparison": (
        "comparison",
        [
            *("comparisons", "comparison_articles", "comparison_counts", "word_shifts", "correlations"),
            *("differences", "distinctive_collocates", "typical_places", "measures", "source_distances"),
        ],
    ),
    "calibration": ("comparison", ["calibrations"]),
    "classification": ("comparison", ["classifications", "predictive_features"]),
    "study": ("study", ["source_distances"]),
    "evaluation": ("run_id", ["pair_scores", "evaluations"]),
}
NAMED_BY_USERS = ("space", "comparison", "alignment", "study")
LIBRARIES = ("lexhouse", "duckdb", "numpy", "scipy", "numba", "gensim", "scikit-learn", "simplemma")


@dataclass(frozen=True)
class Inputs:
    """What a result depends on. A subcorpus of None is the whole corpus."""

    subcorpora: Sequence[str | None] = ()
    parents: Sequence[int] = ()
    boilerplate: bool = False
    lemmas: bool = False
    classes: bool = False
    field: str | None = None

    def fingerprint(self, session: Session) -> str:
        digest = "select count(*), sum(md5_number_lower({})) from {}".format
        parts = []
        for name in self.subcorpora:
            inside = "semi join members(?) using (article_id)"
            queries = [digest("concat_ws(' ', article_id, digest, run_id)", f"articles {inside}")]
            if self.boilerplate:
                spans = "concat_ws(' ', article_id, first_position, last_position)"
                queries.append(digest(spans, f"boilerplate_spans {inside}"))
            parts += [session.rows(query, name) for query in queries]
            if self.field:
                values = digest(
                    "concat_ws(' ', article_id, value)", f"article_fields {inside} where field = ?"
                )
                parts.append(session.rows(values, name, self.field))
        if self.lemmas:
            parts.append(session.rows(digest("concat_ws(' ', lang, form, lemma)", "lemma_overrides")))
        if self.classes:
            parts.append(session.rows(digest("concat_ws(' ', lang, word, is_open_class)", "class_overrides")))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]

    def have_changed(self, session: Session, fingerprint: str | None, known: dict[str, str]) -> bool:
        """`known` keeps the fingerprints already taken: the spaces of a grid share theirs."""
        query = "select count(*) from runs where run_id in ? and is_stale"
        if self.parents and session.value(query, list(self.parents)):
            return True
        if fingerprint is not None and repr(self) not in known:
            known[repr(self)] = self.fingerprint(session)
        return fingerprint not in (None, known.get(repr(self)))


@dataclass
class Run:
    """A command under way. With a `kind` and a `name`, it makes a named result."""

    command: str
    settings: dict[str, Any]
    kind: str | None = None
    name: str | None = None
    inputs: Inputs = field(default_factory=Inputs)
    replace: bool = False
    fingerprint: str | None = None
    started: float = field(default_factory=time.time)

    def is_done(self, session: Session, quietly: bool = False) -> bool:
        """Whether the result exists already, from the same inputs and settings.

        Call it in the session that reads the inputs. It refuses a name that holds anything else.
        """
        assert self.kind and self.name is not None
        if not self.name.strip():
            raise LexhouseError(f"The {self.kind}'s name is empty.")
        self.fingerprint = self.inputs.fingerprint(session)
        earlier = find(session, self.kind, self.name)
        if earlier is None or self.replace:
            return False
        settings = json.loads(json.dumps(self.settings))
        changed = [key for key in settings if settings[key] != earlier["settings"].get(key)]
        if changed:
            old = earlier["settings"].get(changed[0])
            was = "not given" if old is None else str(old)[:60]
            why = f"with other settings ({flag(changed[0])} was {was})"
        elif earlier["is_stale"] or earlier["fingerprint"] != self.fingerprint:
            why = "from inputs that have since changed"
        else:
            if not quietly:
                note(f'Reusing the {self.kind} "{self.name}": same inputs and settings.')
            return True
        other = (
            f", or {'--prefix' if self.command == 'grid' else '--name'} to keep both"
            if self.kind in NAMED_BY_USERS
            else ""
        )
        raise LexhouseError(
            f'The {self.kind} "{self.name}" was made {why}. Pass --replace to redo it{other}.'
        )

    def repeats(self, other: dict[str, Any]) -> bool:
        return (other["settings"], other["fingerprint"]) == (
            json.loads(json.dumps(self.settings)),
            self.fingerprint,
        )

    def record(self, session: Session) -> int:
        """Add the run, in the transaction that writes its result, and clear the way for that result."""
        from importlib.metadata import version

        if self.kind and self.name and (rival := find(session, self.kind, self.name)):
            if self.replace or self.kind not in NAMED_BY_USERS or self.repeats(rival):
                drop_result(session, self.kind, self.name)
            else:  # another process took the name while we worked; neither result is lost
                taken, self.name = self.name, f"{self.name}-{next_id(session)}"
                note(f'Another run has just made the {self.kind} "{taken}". This one is "{self.name}".')
        run_id = next_id(session)
        session.insert_row(
            "runs",
            run_id=run_id,
            command=self.command,
            settings=json.dumps(self.settings, ensure_ascii=False),
            versions=json.dumps({"python": platform.python_version()} | {n: version(n) for n in LIBRARIES}),
            started=datetime.fromtimestamp(self.started, UTC).replace(tzinfo=None),
            seconds=time.time() - self.started,
            is_stale=self.inputs.have_changed(session, self.fingerprint, {}),
            kind=self.kind,
            name=self.name,
            is_dropped=False,
            inputs=json.dumps(asdict(self.inputs)),
            fingerprint=self.fingerprint,
        )
        return run_id


def next_id(session: Session) -> int:
    return int(session.value("select coalesce(max(run_id), 0) + 1 from runs"))


def live_results(session: Session, condition: str = "true", *values: Any) -> list[dict[str, Any]]:
    query = f"select * from runs where kind is not null and not is_dropped and {condition} order by run_id"
    return [
        run | {"settings": json.loads(run["settings"]), "inputs": Inputs(**json.loads(run["inputs"]))}
        for run in session.records(query, *values)
    ]


def find(session: Session, kind: str, name: str) -> dict[str, Any] | None:
    return next(iter(live_results(session, "kind = ? and name = ?", kind, name)), None)


def choose(session: Session, kind: str, name: str | None) -> dict[str, Any]:
    """The run of the named result, or of the only one. Says so if it is stale."""
    runs = {run["name"]: run for run in live_results(session, "kind = ?", kind)}
    if not runs:
        command = {"space": "train", "comparison": "compare A B", "study": "compare A B C"}[kind]
        raise LexhouseError(f"There is no {kind} yet. Make one with `lexhouse {command}`.")
    if name is None and len(runs) > 1:
        raise LexhouseError(f"Name the {kind} with {flag(kind)}. Choose from: {', '.join(runs)}.")
    if name is not None and name not in runs:
        raise unknown(kind, name, runs)
    run = runs[next(iter(runs)) if name is None else name]
    if run["is_stale"]:
        note(f'The {kind} "{run["name"]}" is stale: its inputs have changed. Redo it with --replace.')
    return run


def refresh_staleness(session: Session) -> None:
    """Mark every result whose fingerprint no longer holds. Parents come first, as they are older."""
    known: dict[str, str] = {}
    for run in live_results(session):
        is_stale = run["inputs"].have_changed(session, run["fingerprint"], known)
        if is_stale != run["is_stale"]:
            session.execute("update runs set is_stale = ? where run_id = ?", is_stale, run["run_id"])


def drop_result(session: Session, kind: str, name: str) -> None:
    """Remove a named result and its parts. Results that were built on it stay, marked stale."""
    _remove(session, kind, name)
    refresh_staleness(session)


def _remove(session: Session, kind: str, name: str) -> None:
    run = find(session, kind, name)
    if run is None:
        return
    if kind == "comparison":
        spaces = "select unnest([space_before, space_after]) from comparisons where comparison = ?"
        for space in session.column(spaces, name):
            _remove(session, "space", space)
        for part in ("calibration", "classification"):
            _remove(session, part, name)
    column, tables = RESULT_TABLES[kind]
    for table in tables:
        session.execute(f"delete from {table} where {column} = ?", run.get(column, name))
    if kind == "space":
        for table in RESULT_TABLES["evaluation"][1]:
            session.execute(f"delete from {table} where space = ?", name)
    session.execute("update runs set is_dropped = true, is_stale = true where run_id = ?", run["run_id"])


def require_current(session: Session, run_id: int) -> None:
    """Refuse to add to a result that another process dropped or replaced in the meantime."""
    for kind, name in session.rows("select kind, name from runs where run_id = ? and is_dropped", run_id):
        raise LexhouseError(
            f'The {kind} "{name}" was dropped or replaced while this ran. Repeat the command.'
        )
