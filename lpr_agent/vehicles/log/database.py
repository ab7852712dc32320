"""A log's SQLite file: made once, refused if this version cannot keep it, and usable on a full disk."""

import contextlib
import fcntl
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from lpr_agent.errors import LprError

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"LPRP")
_PATIENCE_S = 30.0  # for another process's transaction
_PAGE_BYTES = 4096  # the size of a database with no tables
_WAL_PAGES = 200  # after which the write-ahead file is folded into the log
_SPARE_BYTES = 2**21  # room to fold that in, and then to drop a few sightings
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_SHMOPEN", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_WRITE")  # the last: a quota
_SCHEMA, _ADDITIONS = ((Path(__file__).parent / name).read_text("utf-8") for name in ("schema.sql", "additions.sql"))


class NoRoomError(LprError):
    """The disk is full."""


class Database:
    """Even erasing takes room for a journal, so a writer holds a spare file that can be given up for it."""

    def __init__(self, path: Path, create: bool) -> None:
        self._path, self._spare = path, Path(f"{path.resolve()}-spare")
        self._shared: sqlite3.Connection | None = None
        self._holds_spare = False
        if create:
            self._create()
        elif not path.is_file():
            raise LprError(f"no patrol log at {path}")
        with self._connection():
            pass

    def close(self) -> None:
        if self._holds_spare:
            self._spare.unlink(missing_ok=True)
        self._disconnect()

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection, connection:
            connection.execute("BEGIN")
            yield connection

    @contextlib.contextmanager
    def adding(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection, _transaction(connection):
            self._hold_spare(connection)
            for statement in _ADDITIONS.split(";"):
                connection.execute(statement)
            yield connection

    @contextlib.contextmanager
    def erasing(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection, _transaction(connection):
            yield connection

    @contextlib.contextmanager
    def erasing_in_place(self) -> Iterator[sqlite3.Connection]:
        """Takes no room at all, since the journal is in memory. A power cut during the commit would harm the log."""
        self._disconnect()
        with self._explained(), contextlib.closing(self._connect(alone=True)) as connection:
            connection.execute("PRAGMA journal_mode = MEMORY")
            try:
                with _transaction(connection):
                    yield connection
            finally:
                connection.execute("PRAGMA journal_mode = WAL")

    def make_room(self) -> None:
        self._spare.unlink(missing_ok=True)
        with contextlib.suppress(NoRoomError):
            self.checkpoint()

    def checkpoint(self) -> bool:
        """Empties the write-ahead file. It holds writers up while it waits for readers, so it soon gives up."""
        with self._connection() as connection:
            connection.execute("PRAGMA busy_timeout = 200")
            try:
                return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                connection.execute(f"PRAGMA busy_timeout = {1000 * _PATIENCE_S:.0f}")

    @contextlib.contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Sharing a log takes a file beside it. With no room for that, it is had alone, and only for this one job."""
        if not self._shared:
            with contextlib.suppress(NoRoomError), self._explained():
                self._shared = self._connect(alone=False)
        with self._explained(), contextlib.ExitStack() as afterwards:
            yield self._shared or afterwards.enter_context(contextlib.closing(self._connect(alone=True)))

    def _connect(self, alone: bool) -> sqlite3.Connection:
        with contextlib.ExitStack() as on_failure:
            connection = sqlite3.connect(_address(self._path), uri=True, timeout=_PATIENCE_S, isolation_level=None)
            on_failure.callback(connection.close)
            connection.row_factory = sqlite3.Row
            connection.execute(f"PRAGMA locking_mode = {'EXCLUSIVE' if alone else 'NORMAL'}")
            _check(connection, self._path)
            for setting in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY"):
                connection.execute(f"PRAGMA {setting}")
            connection.execute(f"PRAGMA wal_autocheckpoint = {_WAL_PAGES}")
            on_failure.pop_all()
        return connection

    def _disconnect(self) -> None:
        if self._shared:
            self._shared.close()
        self._shared = None

    def _create(self) -> None:
        """Writers take turns at this, since SQLite does not wait for the lock that a change of journal needs."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained(), contextlib.ExitStack() as afterwards:
            afterwards.callback(os.close, folder := os.open(self._path.resolve().parent, os.O_RDONLY))
            fcntl.flock(folder, fcntl.LOCK_EX)
            if not self._path.exists():
                self._path.touch(0o600)  # it tells where people park, so it is its owner's alone
            if self._path.stat().st_size > _PAGE_BYTES:
                return
            connection = afterwards.enter_context(contextlib.closing(sqlite3.connect(self._path, _PATIENCE_S)))
            if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION};"
                connection.execute("PRAGMA auto_vacuum = FULL")  # so that what is dropped frees the disk
                connection.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {_SCHEMA} {marks} COMMIT;")

    def _hold_spare(self, connection: sqlite3.Connection) -> None:
        self._holds_spare = True
        try:
            with open(self._spare, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as spare:
                if spare.tell() < _SPARE_BYTES:
                    os.posix_fallocate(spare.fileno(), 0, _SPARE_BYTES)
        except OSError as error:
            with contextlib.suppress(OSError):
                self._spare.unlink()
            if not connection.execute("PRAGMA freelist_count").fetchone()[0]:  # or the log has room within it
                raise LprError(f"{self._path}: {error.strerror}") from None

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            is_full = getattr(error, "sqlite_errorname", "") in _NO_ROOM
            raise (NoRoomError if is_full else LprError)(f"{self._path}: {error}") from None


@contextlib.contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock at once, so that what is read within it stays true."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def _address(path: Path) -> str:
    """SQLite reads a log through files that it makes beside it, unless it is told that the log is at rest."""
    path = path.resolve()
    is_archived = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return path.as_uri() + "?mode=rw" + "&immutable=1" * is_archived


def _check(connection: sqlite3.Connection, path: Path) -> None:
    application, version = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if application != _APPLICATION_ID:
        raise LprError(f"{path} is not a patrol log")
    if version != SCHEMA_VERSION:
        raise LprError(f"{path} has schema version {version}, and this lpr_agent knows {SCHEMA_VERSION}: upgrade it")
