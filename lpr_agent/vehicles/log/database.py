"""Opens a log's SQLite file, and refuses one that is not a log that this version can keep."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from lpr_agent.errors import LprError

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"LPRP")
_PATIENCE_S = 30.0  # for another process's transaction


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise LprError(f"{path}: {error}") from None


@contextlib.contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock at once, so that what is read within it stays true."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def checkpoint(connection: sqlite3.Connection) -> bool:
    """Empties the write-ahead file. It holds writers up while it waits for readers, so it soon gives up."""
    connection.execute("PRAGMA busy_timeout = 200")
    try:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        connection.execute(f"PRAGMA busy_timeout = {1000 * _PATIENCE_S:.0f}")


def _address(path: Path) -> str:
    """SQLite reads a log through files that it makes beside it, unless it is told that the log is at rest."""
    path = path.resolve()
    is_archived = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return path.as_uri() + "?immutable=1" * is_archived


def connect(path: Path, create: bool) -> sqlite3.Connection:
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # it tells where people park, so it is its owner's alone
    elif not path.is_file():
        raise LprError(f"no patrol log at {path}")
    with explained(path), contextlib.ExitStack() as on_failure:
        connection = sqlite3.connect(_address(path), uri=True, timeout=_PATIENCE_S, isolation_level=None)
        on_failure.callback(connection.close)
        connection.row_factory = sqlite3.Row
        if create and not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            _create(connection)
        _check(connection, path)
        for setting in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")
        on_failure.pop_all()
    return connection


def _create(connection: sqlite3.Connection) -> None:
    schema = (Path(__file__).parent / "schema.sql").read_text(encoding="utf-8")
    marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION};"
    connection.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {schema} {marks} COMMIT;")


def _check(connection: sqlite3.Connection, path: Path) -> None:
    application, version = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if application != _APPLICATION_ID:
        raise LprError(f"{path} is not a patrol log")
    if version != SCHEMA_VERSION:
        raise LprError(f"{path} has schema version {version}, and this lpr_agent knows {SCHEMA_VERSION}: upgrade it")
