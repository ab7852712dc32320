"""The study's pieces of work. Each leaves what its detectors found on disk, which is what lets a study resume."""

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2

from lpr_agent.alpr import AlprSettings
from lpr_agent.alpr.classical import storage
from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.alpr.classical.windows import Search, Sheets, Windows
from lpr_agent.alpr.detector import PlateDetector
from lpr_agent.detection.candidates import Detection
from lpr_agent.evaluation.study.fitting import train_models
from lpr_agent.evaluation.study.results import CNN, Found
from lpr_agent.evaluation.study.trials import SIDES, Effort, Fold
from lpr_agent.racing.folders import write_whole

ANY_SCORE = AlprSettings(detection_threshold=0.05, max_plates=14)  # enough for 10 false positives an image


def rows(detections: Sequence[Detection]) -> list[list[float]]:
    return [[*(round(value, 1) for value in found.box), found.score] for found in detections]


def find_with(detector: PlateDetector, fold: Fold) -> Found:
    return [rows(detector.detect(frame.image())) for frame in fold.test]


@dataclasses.dataclass(frozen=True)
class Workspace:
    """One fold of one trial, and where its results are kept."""

    folder: Path
    name: str
    fold: Fold
    search: Search
    effort: Effort

    def found_path(self, detector: str, side: str) -> Path:
        return self.folder / "found" / self.name / f"{detector}-{side}.json"

    def has(self, detector: str, sides: Sequence[str] = SIDES) -> bool:
        return all(self.found_path(detector, side).is_file() for side in sides)

    def keep(self, detector: str, side: str, found: Found) -> None:
        write_whole(self.found_path(detector, side), json.dumps(found).encode())


def run_classical(space: Workspace, kinds: Mapping[str, Sequence[str]]) -> None:
    """Trains both sides, then tests them together, so that a test image is described once."""
    cv2.setNumThreads(1)
    models = {
        (f"{model.descriptor}-{model.kind}", side): model
        for side in SIDES
        for model in train_models(kinds, getattr(space.fold, side), space.search, space.effort)
    }
    found: dict[tuple[str, str], Found] = {key: [] for key in models}
    for frame in space.fold.test:
        sheets = Sheets.pyramid(frame.image(), space.search)
        windows = {name: Windows(sheets, DESCRIPTORS[name]) for name in kinds}
        for key, model in models.items():
            found[key].append(rows(model.find(windows[model.descriptor], ANY_SCORE.max_plates)))
    for (name, side), model in models.items():
        write_whole(space.folder / "detectors" / space.name / f"{name}-{side}.npz", storage.to_bytes(model))
        space.keep(name, side, found[name, side])


def run_cnn(space: Workspace, side: str) -> None:
    cv2.setNumThreads(1)
    for name, value in (("TF_CPP_MIN_LOG_LEVEL", "3"), ("TF_ENABLE_ONEDNN_OPTS", "1"), ("TF_NUM_INTRAOP_THREADS", "1")):
        os.environ.setdefault(name, value)
    from lpr_agent.evaluation.study.cnn import train_cnn  # Keras is optional, and takes seconds to import

    space.keep(CNN, side, find_with(train_cnn(getattr(space.fold, side), ANY_SCORE, space.effort), space.fold))
