"""Finds stop bars, pedestrians and vehicles in one frame. Places are on the ground, in the robot's frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.ground import Fan, GroundView, Surface, hsv_range, mask

_MIN_BAR_CELLS = 6
_MIN_TYRE_COLUMNS = 2
_PANEL_COLUMNS = 51  # more than the widest panel covers
_MAX_CANDIDATES = 12


@dataclass(frozen=True)
class PedestrianSettings(Settings):
    trousers: tuple[int, ...] = hsv_range((98, 75, 35, 112, 215, 190), "a pedestrian's trousers")
    shirt: tuple[int, ...] = hsv_range((0, 0, 70, 180, 60, 255), "a pedestrian's shirt")
    height: float = parameter(0.09, "A pedestrian's height, m", 0.02, 2.5)
    sight: float = parameter(2.2, "How far ahead pedestrians are looked for, m", 0.3, 30.0)


@dataclass(frozen=True)
class Sightings:
    stop_bar: np.ndarray
    pedestrians: list[np.ndarray]
    vehicle: np.ndarray  # where its tyres and its underside meet the road


def find_sightings(view: GroundView, settings: PedestrianSettings, rgb: np.ndarray) -> Sightings:
    fan = view.fan(rgb)
    bar = view.places(*np.nonzero(fan.surfaces == Surface.STOP_BAR))
    pedestrians, vehicle = _pedestrians(view, settings, rgb), _vehicle(view, fan)
    for feet in pedestrians:  # legs in shade are as dark as tyres
        bearing = np.arctan2(vehicle[:, 1], vehicle[:, 0]) - np.arctan2(feet[1], feet[0])
        nearer = np.hypot(*vehicle.T) < 0.8 * np.hypot(*feet)
        vehicle = vehicle[nearer | (np.abs(bearing) * np.hypot(*feet) > settings.height / 2)]
    return Sightings(bar if len(bar) >= _MIN_BAR_CELLS else bar[:0], pedestrians, vehicle)


def _vehicle(view: GroundView, fan: Fan) -> np.ndarray:
    """Dark things that stand on the road. Trunks and walls stand on the verge."""
    rows, columns = fan.clear_rows, np.arange(len(fan.clear_rows))
    before = fan.surfaces[np.maximum(rows - np.arange(1, 7)[:, None], 0), columns]
    on_road = ((before == Surface.ROAD).sum(axis=0) >= 3) & (before != Surface.VERGE).all(axis=0)
    # A dim panel is as grey as the road, and its text as dark as a tyre, but it has a parked car on both sides.
    car_rows = np.where(fan.behind_car, rows, len(view.x)).astype(np.int16)[None]
    car_rows = cv2.morphologyEx(car_rows, cv2.MORPH_OPEN, np.ones((1, _PANEL_COLUMNS), np.uint8))[0]
    found = (on_road & (rows < car_rows - 3)).astype(np.uint8)[None]
    found = cv2.erode(found, np.ones((1, _MIN_TYRE_COLUMNS), np.uint8))[0] > 0
    return view.places(rows[found], columns[found])


def _pedestrians(view: GroundView, settings: PedestrianSettings, rgb: np.ndarray) -> list[np.ndarray]:
    """Blue trousers of the right size for where they stand, under a pale shirt."""
    camera = view.camera
    farthest, nearest = np.array([settings.sight]), np.array([view.x[0] + settings.height])
    top = max(0, int(min(camera.pixels(x, 0 * x, settings.height / 2)[1][0] for x in (farthest, nearest))) - 2)
    bottom = int(camera.pixels(nearest, 0 * nearest)[1][0])
    trousers = mask(cv2.cvtColor(rgb[top : max(bottom, top + 1)], cv2.COLOR_RGB2HSV), settings.trousers)
    blobs = cv2.findContours(
        cv2.dilate(trousers, np.ones((3, 3), np.uint8)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    boxes = sorted((cv2.boundingRect(blob) for blob in blobs[0]), key=lambda box: -box[3])
    found = []
    for left, row, width, height in boxes[:_MAX_CANDIDATES]:
        left, row, width, height = left + 1, row + top + 1, width - 2, height - 2  # less the dilation
        # The shoes add a little below the trousers.
        feet = camera.ground(left + (width - 1) / 2, row + 1.07 * height - 0.5)
        if feet is None or feet[0] > settings.sight or height < 3:
            continue
        hips, ground = (float(camera.pixels(feet[:1], feet[1:], z)[1][0]) for z in (settings.height / 2, 0.0))
        if not 0.55 < height / (ground - hips) < 1.5 or not 0 < width < 2 * height:
            continue
        chest = rgb[max(0, row - height // 2 - 1) : row, left : left + width]
        if (
            chest.size
            and cv2.countNonZero(mask(cv2.cvtColor(chest, cv2.COLOR_RGB2HSV), settings.shirt)) > chest.size / 24
        ):
            found.append(feet)
    return found
