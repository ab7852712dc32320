"""Reads the bays' signs with the ALPR's networks."""

import dataclasses

import numpy as np

from lpr_agent.alpr.pipeline import Alpr, Plate
from lpr_agent.alpr.settings import AlprSettings

_LEAST_SCORE = 0.25


class SignReader:
    """`Alpr.read` withholds what looks more like a sign than a plate. A bay's sign is vouched for by its prefix."""

    def __init__(self, settings: AlprSettings) -> None:
        self._alpr = Alpr(dataclasses.replace(settings, detection_threshold=_LEAST_SCORE))

    def read(self, image: np.ndarray) -> list[Plate]:
        alpr = self._alpr
        return [
            alpr.plate(image, found, alpr.reader.read(image, found.corners, thorough=False))
            for found in alpr.detect(image)
        ]
