"""The warehouse file: creating it, checking it, waiting for it, and transactions on it."""

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from lexhouse.errors import LexhouseError
from lexhouse.runtime.atomic import replacing, scratch_folder
from lexhouse.runtime.messages import note
from lexhouse.runtime.resources import limits
from lexhouse.schema import install
from lexhouse.warehouse.session import Session, literal, quoted

# Lets the older clients in R and DBeaver open the file.
STORAGE_VERSION = "v1.4.0"
# Once `compact` has put a new file at the path, the log beside it is that file's: closing must not delete it.
_LEAVE_LOG = "pragma disable_checkpoint_on_shutdown"
# One process cannot have a file open for reading and for writing at once.
_turn = threading.RLock()


class Database:
    """A path to a warehouse. It is open only inside `read()` and `write()`."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()

    def create(self) -> None:
        """Make an empty warehouse, unless there is a file already."""
        if self.path.exists():
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(self.path.parent) as folder:
            draft = folder / "new.duckdb"
            with self._explained(), duckdb.connect(draft, config=_config()) as connection:
                connection.begin()
                install.create(connection)
                connection.commit()
                connection.execute("checkpoint")
            try:
                os.link(draft, self.path)  # unlike a rename, never replaces a rival's new warehouse
            except OSError:  # it exists, or the file system has no links
                if not self.path.exists():
                    draft.rename(self.path)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._open(read_only=True) as session:
            if self._format(session) == install.current_format():
                yield session
                return
        with self.write():  # migrates
            pass
        with self.read() as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. It waits for as long as another program holds the file."""
        with self._open(read_only=True) as session:  # so that a file we refuse is never touched
            self._format(session)
        with self._open(read_only=False) as session:
            session.execute("begin")
            if (version := self._format(session)) < install.current_format():
                install.migrate(session.connection, version)
            yield session
            session.execute("select 1")  # raises after a failed statement, where commit would just roll back
            session.execute("commit")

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
        with _turn, self._explained():
            connection = self._connect(read_only)
            try:
                yield Session(connection)
            finally:
                with suppress(duckdb.Error):  # a failed checkpoint leaves the commit safe in the log
                    connection.close()

    def _connect(self, read_only: bool) -> duckdb.DuckDBPyConnection:
        if not self.path.is_file():
            raise LexhouseError(
                f"There is no warehouse at {self.path}. Make one with `lexhouse load`, or name yours with -w."
            )
        told = ""
        while True:
            try:
                asked_for = self.path.stat()
                # The prefix stops DuckDB from opening a CSV or SQLite file as if it were a database.
                connection = duckdb.connect(f"duckdb:{self.path}", read_only=read_only, config=_config())
                if os.path.samestat(asked_for, self.path.stat()):
                    return connection
                connection.execute(_LEAVE_LOG).close()  # we got the lock of a file that `compact` replaced
            except duckdb.Error as error:
                if isinstance(error, duckdb.ConnectionException) or "file handle conflict" in str(error):
                    raise LexhouseError(
                        f"This program has its own DuckDB connection to {self.path}. Close it first."
                    ) from error
                if not re.search("Conflicting lock|Could not set lock|already open in", str(error)):
                    raise LexhouseError(
                        f"{self.path} cannot be opened as a warehouse, and was left untouched. {error}"
                    ) from error
                found = re.search(r"(?:held in|already open in)\s+(.*?\(PID \d+\))", str(error), re.DOTALL)
                holder = found[1] if found else "another program"
                if holder != told:
                    note(
                        f"Waiting for {self.path.name}, which is held by {holder}. Closing it there frees it."
                    )
                    told = holder
                time.sleep(0.1)

    def _format(self, session: Session) -> int:
        try:
            version = session.value("select max(version) from lexhouse_format")
        except (duckdb.CatalogException, duckdb.BinderException):
            version = None
        if not isinstance(version, int) or version < 1:
            raise LexhouseError(
                f"{self.path} is a database, but not a lexhouse warehouse. It was left untouched."
            )
        if version > install.current_format():
            raise LexhouseError(
                f"{self.path} has format {version}, and this lexhouse reads up to "
                f"{install.current_format()}. Upgrade lexhouse. The file was left untouched."
            )
        return version

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.OutOfMemoryException as error:
            raise LexhouseError("That needs more memory than the limit allows. Raise --memory.") from error
        except duckdb.Error as error:
            if re.search("No space left|File too large|quota exceeded|not enough space", str(error)):
                raise LexhouseError(
                    f"There is no room left on the disk for {self.path}. Earlier work is safe. "
                    "Free some space and repeat the command."
                ) from error
            if re.search("[Cc]orrupt|Could not read (enough|all) bytes", str(error)):
                raise LexhouseError(f"{self.path} is damaged; restore it from a copy. {error}") from error
            raise LexhouseError(str(error)) from error


def _config() -> dict[str, Any]:
    return {
        "storage_compatibility_version": STORAGE_VERSION,
        "autoinstall_known_extensions": False,
        "python_enable_replacements": False,
        "threads": limits().threads,
        # The rest is for our own arrays, which are filled while DuckDB reads.
        "memory_limit": f"{max(limits().memory // 4 >> 20, 256)}MiB",
    }


@contextmanager
def in_memory() -> Iterator[Session]:
    """An empty warehouse with no file, for putting arrays through the views."""
    with duckdb.connect(config=_config()) as connection:
        install.create(connection)
        yield Session(connection)
