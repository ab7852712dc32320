"""Child processes that never outlive the race."""

import contextlib
import os
import re
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self, cast

from lpr_agent.errors import LprError

_GRACE_S = 3
# Leads the children's process group. Its input closes even if we are killed, and then it ends the group.
_GUARD = f"trap '' INT TERM; read _; kill -TERM 0; sleep {_GRACE_S}; kill -KILL 0"


class Processes:
    def __init__(self, logs: Path) -> None:
        self._logs = logs
        self._children: dict[str, subprocess.Popen] = {}
        self._environments: dict[str, Mapping[str, str] | None] = {}

    def __enter__(self) -> Self:
        self._logs.mkdir(parents=True, exist_ok=True)
        quiet = subprocess.DEVNULL
        self._guard = subprocess.Popen(
            ["sh", "-c", _GUARD], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
        )
        return self

    def __exit__(self, *_: object) -> None:
        try:
            os.killpg(self._guard.pid, signal.SIGTERM)
            deadline = time.monotonic() + _GRACE_S
            for child in self._children.values():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(max(0.0, deadline - time.monotonic()))
        finally:
            os.killpg(self._guard.pid, signal.SIGKILL)
            for child in (*self._children.values(), self._guard):
                child.communicate()

    def restart(self, name: str) -> None:
        self.start(name, cast(Sequence[str], self._children[name].args), self._environments[name])

    def start(self, name: str, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        self._environments[name] = environment
        with self.log(name).open("ab" if name in self._children else "wb") as log:
            try:
                self._children[name] = subprocess.Popen(
                    command,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    process_group=self._guard.pid,
                )
            except OSError as error:
                raise LprError(f"cannot start {name}: {command[0]}: {error.strerror}") from None

    def status(self, name: str) -> int | None:
        return self._children[name].poll()

    def ended(self) -> list[str]:
        return [name for name, child in self._children.items() if child.poll() is not None]

    def failure(self, name: str, what: str | None = None) -> LprError:
        """An error that quotes the most telling line of a process's log."""
        lines = re.sub(r"\x1b\[[\d;]*m", "", self.log(name).read_text(errors="replace")).strip().splitlines()
        telling = [line for line in lines if re.search("error|exception", line, re.IGNORECASE)] or lines
        last = f": {telling[-1].strip()[:300]}" if telling else ""
        what = what or f"ended with status {self._children[name].returncode}"
        return LprError(f"{name} {what}{last} (see {self.log(name)})")

    def log(self, name: str) -> Path:
        return self._logs / f"{name}.log"
