"""The ALPR's Python API, which the command and the node both use."""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.alpr.classical.detector import ClassicalDetector
from lpr_agent.alpr.classical.storage import load_model
from lpr_agent.alpr.decoding import Rows
from lpr_agent.alpr.detector import PlateDetector
from lpr_agent.alpr.reader import Reading, TextReader
from lpr_agent.alpr.settings import AlprSettings
from lpr_agent.detection import geometry
from lpr_agent.detection.candidates import Detection
from lpr_agent.images import check_rgb

_TIGHT_CROP = 0.5  # a plate that overlaps the whole image this much touches its edges by design
_NARROWEST_LEGIBLE = 24  # pixels
_DOUBTFUL_SCORES = (0.55, 0.88)  # signs and windows score in this range, and legible plates above it
_OVERHANG = 0.06  # of a plate's size; within this of the image's edge a character may be missing, and past it one is


@dataclasses.dataclass(frozen=True)
class Plate:
    """A plate that was found. Its text is empty if the read was withheld."""

    rows: Rows
    confidence: float  # the chance that the text is right, taking O and 0 as the same
    box: tuple[int, int, int, int]
    corners: np.ndarray
    score: float  # the detector's

    @property
    def text(self) -> str:
        return "".join(self.rows)

    def record(self) -> dict[str, Any]:
        """As JSON."""
        place = {
            "box": list(self.box),
            "corners": self.corners.astype(float).round(1).tolist(),
            "score": round(self.score, 3),
        }
        read = {"text": self.text, "confidence": round(self.confidence, 4), "rows": list(self.rows)}
        return read | place if self.text else place


def plate_records(plates: list[Plate]) -> dict[str, list[dict[str, Any]]]:
    """Reads under `plates`, and plates that were found but not read under `unread`."""
    return {
        "plates": [plate.record() for plate in plates if plate.text],
        "unread": [plate.record() for plate in plates if not plate.text],
    }


class Alpr:
    """Finds and reads number plates in RGB images of type uint8."""

    def __init__(self, settings: AlprSettings | None = None) -> None:
        self.settings = settings or AlprSettings()
        self.detector = _detector(self.settings)
        self.reader = TextReader(self.settings)

    def read(self, image: np.ndarray, thorough: bool = True) -> list[Plate]:
        """Every plate found, the surest first. If `thorough`, a doubtful one is read in three framings."""
        return [self.plate(image, found, self.attempt(image, found, thorough)) for found in self.detect(image)]

    def read_crop(self, image: np.ndarray) -> Plate:
        """For an image that is the plate."""
        check_rgb(image)
        whole = Detection(geometry.outline_of(image), 1.0)
        return self.plate(image, whole, self.reader.read(image, whole.corners))

    def detect(self, image: np.ndarray) -> list[Detection]:
        check_rgb(image)
        return self.detector.detect(image)

    def attempt(self, image: np.ndarray, found: Detection, thorough: bool = True) -> Reading:
        """The reading, its confidence lowered by any doubt that this is a plate, and all of one."""
        trust = _trust(found, image.shape[1], image.shape[0])
        if not trust or trust < self.settings.min_confidence:
            return Reading((), 0.0, {})
        reading = self.reader.read(image, found.corners, thorough)
        return dataclasses.replace(reading, confidence=reading.confidence * trust)

    def plate(self, image: np.ndarray, found: Detection, reading: Reading) -> Plate:
        """Withholds the text unless it is likely enough."""
        left, top, width, height = geometry.box_of(found.corners.clip(0, image.shape[1::-1]).round())
        rows = reading.rows if reading.confidence >= self.settings.min_confidence else ()
        return Plate(
            rows, reading.confidence, (int(left), int(top), int(width), int(height)), found.corners, found.score
        )


def _detector(settings: AlprSettings) -> PlateDetector | ClassicalDetector:
    if settings.classical_detector:
        return ClassicalDetector(load_model(Path(settings.classical_detector)), settings)
    return PlateDetector(settings)


def _trust(found: Detection, width: int, height: int) -> float:
    def in_view(across: float, down: float) -> bool:
        corners = geometry.grown(found.corners, across, down)
        return bool((corners >= 0).all() and (corners <= (width, height)).all())

    is_a_plate = float(np.interp(found.score, _DOUBTFUL_SCORES, (0.0, 1.0)))
    if found.box[2] < _NARROWEST_LEGIBLE:
        return 0.0
    if geometry.iou(found.box, (0, 0, width, height)) > _TIGHT_CROP or in_view(_OVERHANG, -3 * _OVERHANG):
        return is_a_plate
    return 0.45 * is_a_plate if in_view(-_OVERHANG, -3 * _OVERHANG) else 0.0
