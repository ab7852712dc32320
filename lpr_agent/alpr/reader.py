"""Reads one plate, given its corners."""

import dataclasses
import json
import math
from collections import defaultdict

import numpy as np

from lpr_agent.alpr import decoding, shapes
from lpr_agent.alpr.decoding import Hypotheses, Rows
from lpr_agent.alpr.settings import AlprSettings
from lpr_agent.detection import geometry
from lpr_agent.inference import Network

# Shares of the plate's width and height added on each side. The later views are only for doubtful reads.
_MARGINS = ((0.03, 0.04), (0.07, 0.12), (0.01, -0.03))
_IN_DOUBT = (0.15, 0.9)


@dataclasses.dataclass(frozen=True)
class Reading:
    rows: Rows
    confidence: float
    hypotheses: Hypotheses


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))


def reader_view(image: np.ndarray, corners: np.ndarray) -> np.ndarray:
    return geometry.rectify(image, corners, (shapes.READER_WIDTH, shapes.READER_HEIGHT))


class TextReader:
    def __init__(self, settings: AlprSettings) -> None:
        path = settings.network("plate_reader_int8")
        self._network = Network(path, settings.threads)
        self._patterns = decoding.Patterns(settings.patterns)
        self._calibration = json.loads(path.with_name("plate_reader.json").read_text(encoding="utf-8"))["calibration"]

    def read(self, image: np.ndarray, corners: np.ndarray, thorough: bool = True) -> Reading:
        """If `thorough`, a doubtful plate is read again in a wider and a tighter view."""
        views: list[Hypotheses] = []
        for margins in _MARGINS if thorough else _MARGINS[:1]:
            view = reader_view(image, geometry.grown(corners, *margins))
            views.append(self._patterns.applied(decoding.decode(self._network(view))))
            if not _IN_DOUBT[0] < decoding.likeliest(views[0])[1] < _IN_DOUBT[1]:
                break
        mean: Hypotheses = defaultdict(float)
        for hypotheses in views:
            for rows, probability in hypotheses.items():
                mean[rows] += probability / len(views)
        rows, probability = decoding.likeliest(mean)
        return Reading(rows, self.calibrated(probability) if rows else 0.0, dict(mean))

    def calibrated(self, probability: float) -> float:
        """How often reads that the network gives this probability are right."""
        return 1 / (1 + math.exp(-self._calibration["slope"] * log_odds(probability) - self._calibration["offset"]))
