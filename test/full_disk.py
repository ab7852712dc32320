"""What is done to a log on a disk that has not a byte free. Run as `full_disk.py SCENARIO FOLDER`, on a small disk."""

import contextlib
import io
import itertools
import os
import sqlite3
import sys
import time
from pathlib import Path

from kerbside import entries, look, sighting, write_released_log

from lpr_agent.cli.main import main
from lpr_agent.errors import LprError
from lpr_agent.vehicles.log import PatrolLog

NUMBERS = itertools.count(1)


def add(log, count):
    for number in itertools.islice(NUMBERS, count):
        picture = b"picture %d;" % number + os.urandom(30_000)
        log.add(sighting(number, number, f"KL{number:03}MN", look(number % 60), pictures={"vehicle": picture}))


def add_old(log, count):
    now = time.time
    time.time = lambda: now() - 40 * 86_400
    add(log, count)
    time.time = now


def fill(folder):
    with contextlib.suppress(OSError), (folder / "ballast").open("ab", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))


def exported(path):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main(["log", "export", str(path)]) == 0
    return len(out.getvalue().splitlines()) - 1


def thin(path, old):
    before = exported(path)
    assert main(["log", "drop", str(path), "--older-than", "30d"]) == 0
    assert exported(path) == before - old > 0
    left = b"".join(file.read_bytes() for file in path.parent.glob("log*"))
    assert not any(word in left for word in (b"KL001MN", b"picture 1;", b"AB123CD"))


def is_sound(path):
    (path.parent / "ballast").unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(path)) as connection:
        answers = [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("integrity_check", "journal_mode")]
    return answers == ["ok", "wal"]


def at_rest(path):
    with PatrolLog(path) as log:
        add_old(log, 100)
        add(log, 5)
    fill(path.parent)
    thin(path, 100)


def released(path):
    write_released_log(path)
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE sightings SET logged = ? WHERE id = 2", (time.time(),))
    fill(path.parent)
    thin(path, 2)


def filled_by_the_writer(path):
    with PatrolLog(path) as log:
        add_old(log, 100)
        with contextlib.suppress(LprError):
            add(log, 1000)
        fill(path.parent)
        thin(path, 100)
        add(log, 20)


def started_on_it(path):
    with PatrolLog(path) as log:
        add_old(log, 100)
    fill(path.parent)
    with PatrolLog(path) as log:
        assert exported(path) == log.drop_older_than(86_400) == 100
        add(log, 2)
        assert len(entries(log)) == 2


if __name__ == "__main__":
    path = Path(sys.argv[2]) / "log"
    globals()[sys.argv[1]](path)
    assert is_sound(path)
