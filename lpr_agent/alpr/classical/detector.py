"""A descriptor and a classifier as a plate detector."""

import dataclasses

import numpy as np

from lpr_agent.alpr.classical.classifiers import Classifier
from lpr_agent.alpr.classical.descriptors import DESCRIPTORS
from lpr_agent.alpr.classical.windows import Search, Sheets, Windows
from lpr_agent.alpr.settings import AlprSettings
from lpr_agent.detection import geometry
from lpr_agent.detection.candidates import Candidates, Detection, without_nested

_MOST_CORRECTION = 0.4


def corrections(boxes: np.ndarray, plates: np.ndarray) -> np.ndarray:
    """From each box to its plate: the centre's shift in the box's sizes, and the log of the growth."""
    shift = plates[:, :2] + plates[:, 2:] / 2 - boxes[:, :2] - boxes[:, 2:] / 2
    return np.c_[shift / boxes[:, 2:], np.log(plates[:, 2:] / boxes[:, 2:])]


def corrected(boxes: np.ndarray, changes: np.ndarray) -> np.ndarray:
    sizes = boxes[:, 2:] * np.exp(changes[:, 2:])
    return np.c_[boxes[:, :2] + boxes[:, 2:] * (0.5 + changes[:, :2]) - sizes / 2, sizes]


@dataclasses.dataclass(frozen=True)
class WindowModel:
    descriptor: str
    kind: str  # of classifier
    search: Search
    classifier: Classifier
    regression: np.ndarray  # from the features and a 1 to `corrections`, since plates fall between windows

    def windows(self, image: np.ndarray) -> Windows:
        return Windows(Sheets.pyramid(image, self.search), DESCRIPTORS[self.descriptor])

    def find(self, windows: Windows, limit: int) -> list[Detection]:
        """The likeliest places, however unlikely, surest first."""
        chosen, log_odds = self.classifier.scan(windows)
        changes = windows.features(chosen) @ self.regression[:-1] + self.regression[-1]
        boxes = corrected(windows.boxes[chosen], changes.clip(-_MOST_CORRECTION, _MOST_CORRECTION))
        corners = geometry.corners_of((0, 0, 1, 1)) * boxes[:, None, 2:] + boxes[:, None, :2]
        scores = 1 / (1 + np.exp(-log_odds.astype(float).clip(-100, 100)))
        return without_nested(Candidates(corners, scores).suppressed(limit))


@dataclasses.dataclass(frozen=True)
class ClassicalDetector:
    model: WindowModel
    settings: AlprSettings

    def detect(self, image: np.ndarray) -> list[Detection]:
        found = self.model.find(self.model.windows(image), self.settings.max_plates)
        return [plate for plate in found if plate.score >= self.settings.detection_threshold]
