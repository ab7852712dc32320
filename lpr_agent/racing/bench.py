"""Runs many races side by side, and picks up where an interrupted bench left off."""

import dataclasses
import hashlib
import json
import os
import shlex
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from pathlib import Path
from typing import Any

import lpr_agent
from lpr_agent.errors import LprError
from lpr_agent.racing import jobs
from lpr_agent.racing.folders import RUNS, new_folder, write_json, write_whole
from lpr_agent.racing.options import OUR_AGENT, RaceOptions
from lpr_agent.racing.own_files import check_replaceable, race_files, replacing
from lpr_agent.resources import share_dir

_SHAPES_RESULTS = (".py", ".j2", ".onnx", ".json", ".sdf", ".yaml")
_PLAN, _SUMMARY, _RESULT = "bench.json", "summary.json", "result.json"


class Bench:
    def __init__(self, course: str, entries: Sequence[RaceOptions], seeds: Sequence[int], folder: Path | None) -> None:
        self._inputs = jobs.Inputs.of(entries[0])
        fingerprint = _fingerprint(entries, self._inputs)
        self.folder = folder or _default_folder(f"bench-{course}-{seeds[0]}-{seeds[-1]}-{fingerprint[:8]}")
        plan = self.folder / _PLAN
        if plan.is_file() and b'"fingerprint"' not in plan.read_bytes():
            check_replaceable(self.folder, "bench", [_PLAN])
        if plan.is_file() and fingerprint not in plan.read_text():
            raise LprError(f"{self.folder} holds a bench of other options, files or code: give another --out")
        self._plan = {"fingerprint": fingerprint, "agents": [entry.agent or OUR_AGENT for entry in entries]}
        self.races = {
            self.folder / (f"agent-{number}" if len(entries) > 1 else "") / f"seed-{seed}": dataclasses.replace(
                entry, seed=seed
            )
            for seed in seeds
            for number, entry in enumerate(entries, 1)
        }
        for place, options in self.races.items():
            done = (place / _RESULT).is_file()
            check_replaceable(place, "bench", [_RESULT] if done else race_files(options.video, options.record))
            if done and not plan.is_file():
                raise LprError(f"{place} holds a race of another bench: give another --out")
        self._write({_PLAN: self._plan})

    def results(self, executor: Executor, at_once: int) -> Generator[dict[str, Any], None, None]:
        """Stored results first, then each new one as it ends. A race that fails gives its seed, agent and `error`."""
        waiting = []
        for folder in self.races:
            if (folder / _RESULT).is_file():
                yield json.loads((folder / _RESULT).read_text())
            else:
                waiting.append(folder)
        running: dict[Future, Path] = {}
        jobs.cancelled.clear()
        try:
            while waiting or running:
                while waiting and len(running) < at_once:
                    folder = waiting.pop(0)
                    running[executor.submit(jobs.run_job, self.races[folder], self._inputs, str(folder))] = folder
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield self._store(running.pop(future), _outcome(future))
        finally:
            jobs.cancelled.set()
            for future in running:
                future.cancel()

    def finish(self, summaries: list[dict[str, Any]]) -> None:
        self._write({_PLAN: self._plan, _SUMMARY: summaries})

    def _write(self, documents: dict[str, Any]) -> None:
        with replacing(self.folder, "bench", [_PLAN, _SUMMARY]):
            for name, document in documents.items():
                write_json(self.folder / name, document)

    def _store(self, folder: Path, outcome: jobs.Outcome) -> dict[str, Any]:
        with replacing(folder, "bench", list(outcome.files)):
            for name in sorted(outcome.files, key=lambda name: name == _RESULT):  # the result marks the race as done
                write_whole(folder / name, outcome.files[name])
        if outcome.error:
            return {
                "seed": self.races[folder].seed,
                "agent": self.races[folder].agent or OUR_AGENT,
                "error": outcome.error,
            }
        return json.loads(outcome.files[_RESULT])


def _outcome(future: Future) -> jobs.Outcome:
    """A worker that is lost fails its own race, not the whole bench."""
    error = future.exception()
    return future.result() if error is None else jobs.Outcome({}, f"{type(error).__name__}: {error}".splitlines()[0])


def _default_folder(name: str) -> Path:
    unfinished = [plan.parent for plan in sorted(RUNS.glob(f"*/{_PLAN}")) if not plan.with_name(_SUMMARY).exists()]
    return next((folder for folder in unfinished if folder.name.startswith(name)), None) or new_folder(name)


def _fingerprint(entries: Sequence[RaceOptions], inputs: jobs.Inputs) -> str:
    """Changes with our files and any that an agent's command names, so that old results are never taken for new."""
    digest = hashlib.sha256(repr((entries, inputs)).encode())
    ours = (Path(lpr_agent.__file__).parent, share_dir() / "models", share_dir() / "config" / "bridge.yaml")
    paths = [path for root in ours for path in (root, *sorted(root.rglob("*"))) if path.suffix in _SHAPES_RESULTS]
    words = [word for entry in entries for word in shlex.split(entry.agent or "")]
    for path in (*paths, *(Path(word) for word in words if os.path.isfile(word))):  # noqa: PTH113
        digest.update(path.read_bytes())
    return digest.hexdigest()
