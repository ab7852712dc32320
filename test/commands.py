"""Runs `lpr-agent` as a user would, and notices anything that it leaves running."""

import contextlib
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path


class Command:
    def __init__(self, *words, cwd=None, **environment):
        self.mark = f"LPR_TEST_{uuid.uuid4().hex}"  # every descendant inherits it
        self.process = subprocess.Popen(
            [sys.executable, "-m", "lpr_agent", *map(str, words)],
            cwd=cwd,
            env={**os.environ, self.mark: "1", **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def wait(self, timeout=300):
        try:
            self.out, self.err = self.process.communicate(timeout=timeout)
        finally:
            self.process.kill()
        self.status = self.process.returncode
        return self

    def processes(self):
        """The command line of each live process of this run, by its id."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if self.mark.encode() in (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
        return found

    def left_behind(self):
        eventually(lambda: not self.processes(), timeout=15)
        return self.processes()


def eventually(condition, timeout=90):
    deadline = time.monotonic() + timeout
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return value
