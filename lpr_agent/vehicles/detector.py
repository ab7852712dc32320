"""The single-shot detector of vehicles and their wheels."""

import dataclasses
import math
from pathlib import Path

import numpy as np

from lpr_agent.detection import geometry, grid
from lpr_agent.detection.candidates import Candidates, Detection, without_nested
from lpr_agent.detection.geometry import Box
from lpr_agent.inference import Network
from lpr_agent.vehicles import shapes
from lpr_agent.vehicles.wheels import Wheel

SEARCH_SIDE = 160  # an image is searched at the area of this square; boxes fall short of vehicles much wider
_FAINTEST = 0.12  # the score at which a cell becomes a candidate
_MOST_VEHICLES, _MOST_WHEELS = 12, 8
_MARGIN = 20  # pixels round a vehicle in its view
_TALLEST_VIEW = 200
_CLOSE_VIEW = (128, 96)


class VehicleDetector:
    def __init__(self, path: Path) -> None:
        self._network = Network(path)

    def vehicles(self, image: np.ndarray, least_score: float, side: int = SEARCH_SIDE) -> list[Detection]:
        """Surest first. A vehicle that the image's edge cuts is boxed up to that edge."""
        size = np.array(image.shape[1::-1])
        small = geometry.shrunk(image, grid.whole_cells(np.minimum(size * side / math.sqrt(size.prod()), 8 * side)))
        cells = self._cells(small)[:, :, shapes.VEHICLE]
        found = Candidates.decode(cells, size / cells.shape[1::-1], _FAINTEST).suppressed(_MOST_VEHICLES)
        boxes = [Detection(geometry.corners_of(each.box).clip(0, size), each.score) for each in found]
        return without_nested([each for each in boxes if each.score >= least_score and min(each.box[2:]) >= 2])

    def wheels(self, image: np.ndarray, vehicle: Box) -> list[Wheel]:
        """Whatever looks like a wheel in and around the box, surest first."""
        zoom = min(shapes.VEHICLE_WIDTH / vehicle[2], _TALLEST_VIEW / vehicle[3])
        size = grid.whole_cells(np.multiply(vehicle[2:], zoom) + 2 * _MARGIN)
        return self._wheels_in(image, _window(vehicle, np.divide(size, zoom)), size)

    def look_closer(self, image: np.ndarray, wheel: Wheel) -> Wheel:
        """Places a wheel more exactly, in a larger view that makes it round."""
        window = _window(wheel.box, np.multiply(_CLOSE_VIEW, wheel.box[2:]) / shapes.CLOSE_WHEEL)
        seen = [each for each in self._wheels_in(image, window, _CLOSE_VIEW) if geometry.iou(each.box, wheel.box) > 0.4]
        return dataclasses.replace(wheel, box=seen[0].box) if seen else wheel

    def _wheels_in(self, image: np.ndarray, window: np.ndarray, size: tuple[int, int]) -> list[Wheel]:
        cells, stride = self._cells(_view(image, window, size)), grid.COARSE_STRIDE
        pixel, wheels = (window[2] - window[0]) / size, []
        for found in Candidates.decode(cells[:, :, shapes.WHEEL], np.full(2, stride), _FAINTEST).suppressed(
            _MOST_WHEELS
        ):
            column, row = np.clip(found.corners.mean(axis=0) // stride, 0, np.subtract(cells.shape[1::-1], 1)).astype(
                int
            )
            front = 1 / (1 + math.exp(-cells[row, column, shapes.FRONT_WHEEL, 0]))
            if min(found.box[2:]) >= 2:
                wheels.append(Wheel(geometry.box_of(window[0] + found.corners * pixel), found.score, front))
        return wheels

    def _cells(self, view: np.ndarray) -> np.ndarray:
        cells = self._network(view)
        return cells.reshape(*cells.shape[:2], shapes.CLASSES, grid.CLASS_CHANNELS)


def _view(image: np.ndarray, window: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """As `geometry.rectify`, whose area filter is slow for a large upright window."""
    box = geometry.box_of(window)
    corner, part = np.clip(np.round(box[:2]), 0, np.subtract(image.shape[1::-1], 1)), geometry.cut_out(image, box)
    before = np.array(part.shape[1::-1])
    after = np.ceil(before * np.minimum(np.divide(size, box[2:]), 1)).astype(int)
    return geometry.rectify(
        geometry.shrunk(part, tuple(after.tolist())), (window - corner) * after / before, size, smooth=False
    )


def _window(box: Box, size: np.ndarray) -> np.ndarray:
    """Of that size, about the box's centre."""
    return geometry.corners_of((*(geometry.centre_of(box) - size / 2), *size))
