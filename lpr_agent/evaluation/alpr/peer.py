"""Runs platedet and PP-OCRv6 in a process of their own: their dependencies clash with ours."""

import contextlib
import json
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lpr_agent.alpr.labels import Label
from lpr_agent.errors import LprError
from lpr_agent.evaluation.alpr.scoring import Answer, Outcome

Peer = Callable[[Path, Sequence[Label]], Outcome]

PACKAGES = "platedet==0.0.2 rapidocr==3.10.0"


@contextlib.contextmanager
def peer_pair(python: Path) -> Iterator[Peer]:
    command = [str(python), "-I", str(Path(__file__).with_name("peer_worker.py"))]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=one_thread) as worker:

        def attempt(path: Path, labels: Sequence[Label]) -> Outcome:
            assert worker.stdin and worker.stdout
            with contextlib.suppress(BrokenPipeError):
                print(json.dumps(str(path)), file=worker.stdin, flush=True)
            if not (line := worker.stdout.readline()):
                raise LprError(f"the peer pair stopped: {python} needs `pip install {PACKAGES}`")
            reply = json.loads(line)
            return Outcome(str(path), labels, [Answer(*answer) for answer in reply["answers"]], reply["cpu_ms"])

        yield attempt
