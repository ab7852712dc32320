"""A study in its folder: what is left to do, and then its results."""

import dataclasses
import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import joblib

from lpr_agent.alpr.classical import codes, storage
from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.alpr.detector import PlateDetector
from lpr_agent.errors import LprError
from lpr_agent.evaluation.study import jobs
from lpr_agent.evaluation.study.jobs import Workspace
from lpr_agent.evaluation.study.results import CNN, Found, Result, Row, summarise
from lpr_agent.evaluation.study.trials import SIDES, Effort, Fold, Trial, synthesised
from lpr_agent.racing.folders import RUNS, write_json

_PLAN = "study.json"

Job = tuple[str, Callable[[], None]]  # with its title


class Study:
    def __init__(self, trials: Sequence[Trial], rows: Sequence[Row], effort: Effort, folder: Path | None) -> None:
        fingerprint = _fingerprint(trials, effort)
        self.folder = folder or RUNS / f"study-{fingerprint[:8]}"
        plan = self.folder / _PLAN
        if plan.is_file() and fingerprint.encode() not in plan.read_bytes():
            raise LprError(f"{self.folder} holds a study of other images or options: give another --out")
        if not plan.is_file() and self.folder.is_dir() and any(self.folder.iterdir()):
            raise LprError(f"{self.folder} holds other files: give a new or empty --out")
        sets = {trial.condition: [_file_names(fold) for fold in trial.folds] for trial in trials}
        write_json(plan, {"fingerprint": fingerprint, "effort": dataclasses.asdict(effort), "folds": sets})
        self._trials = [synthesised(trial, self.folder / "synthetic", effort.seed) for trial in trials]
        self._rows, self._effort = rows, effort

    def _spaces(self, trial: Trial) -> list[Workspace]:
        return [
            Workspace(self.folder, f"{trial.condition}-{number}", fold, trial.search, self._effort)
            for number, fold in enumerate(trial.folds, 1)
        ]

    def waiting(self) -> list[Job]:
        return [job for trial in self._trials for space in self._spaces(trial) for job in self._waiting(space)]

    def _waiting(self, space: Workspace) -> Iterator[Job]:
        families: dict[object, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for row in self._rows:
            if row.descriptor == CNN:
                for side in (side for side in SIDES if not space.has(CNN, [side])):
                    yield f"{space.name}: CNN, {side}", partial(jobs.run_cnn, space, side)
            elif not space.has(row.name):
                shares_lbp = any(part.code is codes.lbp for part in DESCRIPTORS[row.descriptor].parts)  # the slow part
                families[shares_lbp or row.descriptor][row.descriptor].append(row.classifier)
        for kinds in families.values():
            titles = ", ".join(DESCRIPTORS[name].title for name in kinds)
            yield f"{space.name}: {titles}", partial(jobs.run_classical, space, dict(kinds))

    def results(self) -> Iterator[Result]:
        for trial in self._trials:
            spaces, shipped = self._spaces(trial), PlateDetector(jobs.ANY_SCORE)
            found = {row: [_found(spaces, row, side) for side in SIDES] for row in self._rows}
            by_shipped = [frame for fold in trial.folds for frame in jobs.find_with(shipped, fold)]
            yield summarise(trial, found, by_shipped, self._effort.seed)


def run_jobs(waiting: Sequence[Job], at_once: int) -> Iterator[str]:
    """The title of each job, in order, once it is done."""
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        parallel = joblib.Parallel(at_once, return_as="generator", batch_size=1, pre_dispatch="all")
        for (title, _), _ in zip(waiting, parallel(joblib.delayed(job)() for _, job in waiting), strict=True):
            yield title


def _found(spaces: Sequence[Workspace], row: Row, side: str) -> Found:
    return [frame for space in spaces for frame in json.loads(space.found_path(row.name, side).read_bytes())]


def _file_names(fold: Fold) -> dict[str, list[str]]:
    return {role: [frame.path.name for frame in frames] for role, frames in vars(fold).items()}


def _fingerprint(trials: Sequence[Trial], effort: Effort) -> str:
    """Of everything that shapes the results. It opens every image, so that a bad one stops the study at once."""
    digest = hashlib.sha256(repr((storage.FORMAT, effort)).encode())
    for trial in trials:
        digest.update(repr((trial.condition, trial.search, tuple(trial.weather))).encode())
        for frames in (frames for fold in trial.folds for frames in vars(fold).values()):
            digest.update(repr([frame.labels for frame in frames]).encode())
            for frame in frames:
                digest.update(frame.image().tobytes())
    return digest.hexdigest()
