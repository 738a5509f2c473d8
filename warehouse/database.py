"""The warehouse file: creating it, checking it, waiting for it, and transactions on it."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from lexhouse.errors import LexhouseError
from lexhouse.runtime.atomic import replacing, scratch_folder
from lexhouse.runtime.messages import note
from lexhouse.runtime.resources import ADDRESS_ERRORS, address_advice, address_limit, limits, memory_advice
from lexhouse.runtime.turns import turn
from lexhouse.schema import install
from lexhouse.warehouse import seals
from lexhouse.warehouse.session import Session, literal, quoted

# Lets the older clients in R and DBeaver open the file.
STORAGE_VERSION = "v1.4.0"
# Once `compact` has put a new file at the path, the log beside it is that file's: closing must not delete it.
_LEAVE_LOG = "pragma disable_checkpoint_on_shutdown"
# The same for every connection, as DuckDB demands of those that share a file.
_CONFIG: dict[str, Any] = {
    "storage_compatibility_version": STORAGE_VERSION,
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}
_NO_LOCKS = "Could not set lock|locks are not supported"
_NO_PERMISSION = "Permission denied|Read-only file system|Access is denied|Operation not permitted"
# Per path, the state of the file when its texts were last found unchanged.
_checked: dict[Path, object] = {}


class Busy(LexhouseError):
    """The file was held for longer than the caller would wait."""


class Unwritable(LexhouseError):
    """The file can be read where it is, but not written."""


class Database:
    """A path to a warehouse. It is open only inside `read()` and `write()`.

    Args:
        complete: Fills what an older format lacks and SQL cannot derive, in the transaction that upgrades the file.
        mend: Makes the warehouse whole after a user's own SQL; see etl/edits.py. Without it, none is looked for.
        patience: Seconds to wait for another program's lock before raising `Busy`. Default: without a limit.
    """

    def __init__(
        self, path: Path, complete: Callable[[Session], None] = lambda _: None,
        mend: Callable[[Session, int | None], None] | None = None, patience: float | None = None,
    ) -> None:  # fmt: skip
        self.path, self._complete, self._mend, self.patience = (
            path.expanduser().resolve(),
            complete,
            mend,
            patience,
        )

    def create(self) -> None:
        """Make an empty warehouse, unless there is a file already."""
        if self.path.exists():
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(self.path.parent) as folder:
            draft = folder / "new.duckdb"
            with self._explained(), duckdb.connect(draft, config=_CONFIG) as connection:
                connection.begin()
                install.install(connection)
                seals.seal(Session(connection))
                connection.commit()
                connection.execute("checkpoint")
            try:
                os.link(draft, self.path)  # unlike a rename, never replaces a rival's new warehouse
            except OSError:  # it exists, or the file system has no links
                if not self.path.exists():
                    draft.rename(self.path)

    @contextmanager
    def read(self, quick: bool = False) -> Iterator[Session]:
        """The file, upgraded and mended first if need be. A `quick` look spares a large corpus's texts."""
        with self._open(read_only=True) as session:
            is_current = _is_current(self._format(session))
            if is_current and not self._is_edited(session, quick):
                yield session
                return
        try:
            with self.write():
                pass
        except Unwritable as error:
            need = "was changed by another program, and must be mended" if is_current else "must be upgraded"
            raise Unwritable(f"This warehouse {need} before lexhouse reads it. {error}") from error
        with self._open(read_only=True) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. It waits while another program holds the file."""
        if not self._is_as_checked():
            with self._open(read_only=True) as session:  # so that a file we refuse is never touched
                self._format(session)
        with self._open(read_only=False) as session:
            session.execute("begin")
            if not _is_current(stored := self._format(session)):
                self._upgrade(session, stored)
            self.mend(session)
            yield session
            if self._mend:
                seals.seal(session)
            session.execute("select 1")  # raises after a failed statement, where commit would just roll back
            session.execute("commit")
        if self._mend:
            _checked[self.path] = self._state()

    def mend(self, session: Session, run_id: int | None = None) -> None:
        """Follow up what users' SQL has changed: that of the run, in this transaction, or else another client's."""
        if run_id is not None:
            _checked.pop(self.path, None)
        if self._mend and self._is_edited(session, quick=False):
            self._mend(session, run_id)

    def _is_edited(self, session: Session, quick: bool) -> bool:
        if not self._mend:
            return False
        if not seals.is_sealed(session):
            return True
        if self._is_as_checked() or (quick and not seals.is_small(session)):
            return False
        if not (has_changed := seals.has_changed_text(session)):
            _checked[self.path] = self._state()
        return has_changed

    def _is_as_checked(self) -> bool:
        return _checked.get(self.path) == self._state()

    def _state(self) -> object:
        """What any write to the file or its log changes."""
        found = (each.stat() for each in (self.path, Path(f"{self.path}.wal")) if each.exists())
        return [(each.st_ino, each.st_size, each.st_mtime_ns) for each in found]

    def _upgrade(self, session: Session, stored: dict[str, Any]) -> None:
        for old, new in install.install(session.connection, stored).items():
            note(f'lexhouse now uses the name "{old}", so yours has become "{new}".')
        if stored["version"] < install.current_format():
            self._complete(session)

    def refuse_as_target(self, path: Path) -> None:
        if path.expanduser().resolve() == self.path:
            raise LexhouseError(f"{path} is the warehouse itself. Choose another file.")

    def compact(self) -> tuple[int, int]:
        """Rewrite the file without its free space. Returns its size before and after."""
        with self.read():
            before = self.path.stat().st_size
        with self._open(read_only=False) as session, replacing(self.path) as draft:
            session.execute("checkpoint")
            session.execute(_LEAVE_LOG)
            name = session.value("select current_database()")
            copy = quoted(f"{name} copy")
            session.execute(f"attach {literal(str(draft))} as {copy} (storage_version '{STORAGE_VERSION}')")
            session.execute(f"copy from database {quoted(name)} to {copy}")
            session.execute(f"checkpoint {copy}")
            session.execute(f"detach {copy}")
            if os.name == "nt":  # Windows cannot replace an open file
                session.connection.close()
        return before, self.path.stat().st_size

    @contextmanager
    def _open(self, read_only: bool) -> Iterator[Session]:
        with turn(self.path, not read_only, self.patience) as is_ours, self._explained():
            if not is_ours:
                raise Busy(f"{self.path.name} is held by another task of this program.")
            connection = self._connect(read_only)
            try:
                yield _limited(connection)
            finally:
                with suppress(duckdb.Error):  # a failed checkpoint leaves the commit safe in the log
                    connection.close()

    def _connect(self, read_only: bool) -> duckdb.DuckDBPyConnection:
        if not self.path.is_file():
            raise LexhouseError(
                f"There is no warehouse at {self.path}. Make one with `lexhouse load`, or name yours with -w."
            )
        told, started = "", time.monotonic()
        while True:
            try:
                asked_for = self.path.stat()
                # The prefix stops DuckDB from opening a CSV or SQLite file as if it were a database.
                connection = duckdb.connect(f"duckdb:{self.path}", read_only=read_only, config=_CONFIG)
                if os.path.samestat(asked_for, self.path.stat()):
                    return connection
                connection.execute(_LEAVE_LOG).close()  # we got the lock of a file that `compact` replaced
            except duckdb.Error as error:
                if isinstance(error, duckdb.ConnectionException) or "file handle conflict" in str(error):
                    raise LexhouseError(
                        f"This program has its own DuckDB connection to {self.path}. Close it first."
                    ) from error
                if not re.search("Conflicting lock|already open in|used by another process", str(error)):
                    if re.search(_NO_LOCKS if read_only else f"{_NO_LOCKS}|{_NO_PERMISSION}", str(error)):
                        raise
                    raise LexhouseError(
                        f"{self.path} cannot be opened as a warehouse, and was left untouched. {error}"
                    ) from error
                found = re.search(r"(?:held in|already open in)\s+(.*?\(PID \d+\))", str(error), re.DOTALL)
                holder = found[1] if found else "another program"
                if self.patience is not None:
                    if time.monotonic() - started >= self.patience:
                        raise Busy(f"{self.path.name} is held by {holder}.") from error
                elif holder != told:
                    note(
                        f"Waiting for {self.path.name}, which is held by {holder}. Closing it there frees it."
                    )
                    told = holder
                time.sleep(0.1)

    def _format(self, session: Session) -> dict[str, Any]:
        """The row of `lexhouse_format`, if the file is a warehouse that we can read."""
        try:
            (stored,) = session.records("from lexhouse_format order by version desc limit 1")
        except (duckdb.CatalogException, duckdb.BinderException, ValueError):
            stored = {}
        version = stored.get("version")
        if not isinstance(version, int) or version < 1:
            raise LexhouseError(
                f"{self.path} is a database, but not a lexhouse warehouse. It was left untouched."
            )
        if version > install.current_format():
            raise LexhouseError(
                f"{self.path} has format {version}, and this lexhouse reads up to "
                f"{install.current_format()}. Upgrade lexhouse. The file was left untouched."
            )
        return stored

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.OutOfMemoryException as error:
            raise LexhouseError(f"That needs more memory than the limit allows. {memory_advice()}") from error
        except OSError as error:  # how Arrow passes on an error of a streamed query
            if "Out of Memory Error" not in str(error):
                raise
            raise LexhouseError(f"That needs more memory than the limit allows. {memory_advice()}") from error
        except duckdb.Error as error:
            if re.search(_NO_LOCKS, str(error)):
                raise Unwritable(
                    f"The file system of {self.path} has no working locks, as on some network drives and clusters, "
                    "and a warehouse needs them. Keep it on a local disk, and name it with -w."
                ) from error
            if re.search(_NO_PERMISSION, str(error)) and self.path.name in str(error):
                raise Unwritable(
                    f"{self.path} or its folder is read-only, and was left untouched. Copy the file to a folder "
                    "of your own, make the copy writable, and name it with -w."
                ) from error
            if re.search("No space left|File too large|quota exceeded|not enough space", str(error)):
                raise LexhouseError(
                    f"There is no room left on the disk for {self.path}. Earlier work is safe. "
                    "Free some space and repeat the command."
                ) from error
            if re.search("[Cc]orrupt|Could not read (enough|all) bytes", str(error)):
                raise LexhouseError(f"{self.path} is damaged; restore it from a copy. {error}") from error
            if (allowed := address_limit()) and re.search(ADDRESS_ERRORS, str(error)):
                raise LexhouseError(f"Out of memory. {address_advice(allowed)}") from error
            raise LexhouseError(str(error)) from error


def _is_current(stored: dict[str, Any]) -> bool:
    return (stored["version"], stored.get("digest")) == (install.current_format(), install.digest())


def _limited(connection: duckdb.DuckDBPyConnection) -> Session:
    """DuckDB gets a quarter of the memory. The rest is for our own arrays, which are filled while it reads."""
    megabytes = max(limits().memory // 4 >> 20, 256)
    connection.execute(f"set threads = {limits().threads}; set memory_limit = '{megabytes}MiB'")
    return Session(connection)


@contextmanager
def in_memory() -> Iterator[Session]:
    """An empty warehouse with no file, for putting arrays through the views."""
    with duckdb.connect(config=_CONFIG) as connection:
        install.install(connection)
        yield _limited(connection)
