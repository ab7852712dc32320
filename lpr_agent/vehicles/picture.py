"""Marks vehicles and their wheels on a copy of an image."""

from collections.abc import Sequence

import cv2
import numpy as np

from lpr_agent.detection.geometry import Box

_VEHICLE, _WHEEL = (40, 220, 80), (255, 200, 0)


def with_boxes(image: np.ndarray, vehicles: Sequence[Box], wheels: Sequence[Box] = ()) -> np.ndarray:
    marked, pen = image.copy(), max(round(max(image.shape) / 600), 1)
    for boxes, colour in ((vehicles, _VEHICLE), (wheels, _WHEEL)):
        for box in boxes:
            cv2.rectangle(marked, [round(value) for value in box], colour, pen)
    return marked
