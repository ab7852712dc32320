"""Finds stop bars, pedestrians and vehicles in one frame. Places are on the ground, in the robot's frame."""

import functools
import itertools
import math
from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.geometry import Pose
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.camera import Camera
from lpr_agent.vision.colours import hsv_range, mask
from lpr_agent.vision.ground import Fan, GroundView, Surface

_MIN_BAR_CELLS = 6
_MIN_TYRE_COLUMNS = 2
_PANEL_COLUMNS = 41  # more than the widest panel covers
_JUST_BEFORE = np.arange(1, 7)[:, None]  # rows
_ROAD_BEFORE = 3  # of those, at the least
_MAX_CANDIDATES = 12
_LEGS_TO_SOLES = 1.07
_MISPLACED = 0.4  # a share of the range
_BAND_DEPTH = 1.4  # in poor light, each band reaches this many times as far as it starts


@dataclass(frozen=True)
class PedestrianSettings(Settings):
    LIVE = True

    trousers: tuple[int, ...] = hsv_range((98, 75, 35, 112, 215, 190), "a pedestrian's trousers")
    shirt: tuple[int, ...] = hsv_range((0, 0, 70, 180, 60, 255), "a pedestrian's shirt")
    height: float = parameter(0.09, "A pedestrian's height, m", 0.02, 2.5)
    sight: float = parameter(2.2, "How far ahead pedestrians are looked for, m", 0.3, 30.0)


@dataclass(frozen=True)
class Sightings:
    stop_bar: np.ndarray
    pedestrians: list[np.ndarray]
    vehicle: np.ndarray  # where its tyres and its underside meet the road
    fan: Fan


def find_sightings(view: GroundView, settings: PedestrianSettings, rgb: np.ndarray) -> Sightings:
    fan = view.fan(rgb)
    bar = view.places(*np.divmod(np.flatnonzero(fan.surfaces == Surface.STOP_BAR.value), fan.surfaces.shape[1]))
    pedestrians, vehicle = _pedestrians(view, settings, rgb), _vehicle(view, fan)
    if view.restorer.active:  # noise makes trousers of a dark wood
        pedestrians = [feet for feet in pedestrians if _stands_on_ground(view, fan, feet)]
    for feet in pedestrians:  # legs in shade are as dark as tyres, but each person is tracked as one
        bearing = np.arctan2(vehicle[:, 1], vehicle[:, 0]) - np.arctan2(feet[1], feet[0])
        nearer = np.hypot(*vehicle.T) < 0.8 * np.hypot(*feet)
        vehicle = vehicle[nearer | (np.abs(bearing) * np.hypot(*feet) > settings.height / 2)]
    return Sightings(bar if len(bar) >= _MIN_BAR_CELLS else bar[:0], pedestrians, vehicle, fan)


def _stands_on_ground(view: GroundView, fan: Fan, feet: np.ndarray) -> bool:
    """Whether the ground shows nearly as far as its feet, along the bearings about it."""
    if math.hypot(*feet) > view.settings.sight:
        return False
    column = round(float(view.fan_cells(*feet)[0]))
    clear = fan.clear_rows[max(0, column - 6) : max(1, column + 7)]
    return not len(clear) or view.x[int(np.median(clear))] > 0.8 * feet[0]


def _vehicle(view: GroundView, fan: Fan) -> np.ndarray:
    """Dark things that stand on the road. Trunks and walls stand on the verge."""
    rows, columns = fan.clear_rows, np.arange(len(fan.clear_rows))
    before = fan.surfaces.take(np.maximum(rows - _JUST_BEFORE, 0) * len(columns) + columns)
    on_road = (before == Surface.ROAD.value).sum(axis=0) >= _ROAD_BEFORE
    on_road &= (before != Surface.VERGE.value).all(axis=0)
    # What stands under the frame and reaches into it has no ground before it, so the road beside it has to do.
    if (cut_off := (rows < _ROAD_BEFORE) & (np.abs(view.y[0]) < view.settings.lane_width / 3)).any():
        on_road |= cut_off & (fan.surfaces[0] == Surface.ROAD.value).any()
    if not on_road.any():
        return np.empty((0, 2))
    # A dim panel is as grey as the road, and its text as dark as a tyre, but it has a parked car on both sides.
    # The frame's edge counts as one, since it may have cut that side off.
    cars = np.concatenate([[0], np.where(fan.behind_car, rows, len(view.x)), [0]]).astype(np.int16)
    car_rows = cv2.morphologyEx(cars[None], cv2.MORPH_OPEN, np.ones((1, _PANEL_COLUMNS), np.uint8))[0, 1:-1]
    found = (on_road & (rows < car_rows - 3)).astype(np.uint8)[None]
    found = cv2.erode(found, np.ones((1, _MIN_TYRE_COLUMNS), np.uint8))[0] > 0
    return view.places(rows[found], columns[found])


def _pedestrians(view: GroundView, settings: PedestrianSettings, rgb: np.ndarray) -> list[np.ndarray]:
    """Far ones need every pixel, but of a thin band. Near ones fill a tall band, but need few of its pixels."""
    nearest, split = min(max(view.x[0] + settings.height / 3, view.settings.cell), view.x[-1]), settings.sight / 3.5
    if view.restorer.active:  # light and fog change with distance, so each band needs its own correction
        starts = np.geomspace(
            min(settings.sight, view.x[-1]), nearest, max(round(math.log(view.x[-1] / nearest, _BAND_DEPTH)), 1) + 1
        )
        bands = [
            (0.9 * start, 1.1 * end, min(math.ceil(0.7 * split / end), 4))
            for end, start in itertools.pairwise(starts.tolist())
        ]
    else:
        bands = [(0.85 * split, settings.sight, 1), (nearest, 1.1 * split, 4)]
    found: list[np.ndarray] = []
    for feet in sorted((feet for band in bands for feet in _in_band(view, settings, rgb, *band)), key=lambda at: at[0]):
        if not any(_is_same_person(nearer, feet, settings.height) for nearer in found):
            found.append(feet)
    return found


def _is_same_person(nearer: np.ndarray, feet: np.ndarray, height: float) -> bool:
    """Bands overlap, and legs may show apart or in part. That can misplace a person's range, but hardly the bearing."""
    beyond, aside = Pose(yaw=math.atan2(nearer[1], nearer[0])).to_local(feet - nearer).tolist()
    return bool(abs(aside) < height / 2 and beyond < height + _MISPLACED * math.hypot(*nearer))


def _hsv(view: GroundView, strip: np.ndarray, distance: float) -> np.ndarray:
    if (restorer := view.restorer).active:
        clean = cv2.blur(restorer.grain.without_streaks(strip, 2), (3, 3)) if restorer.grain.rough else strip
        strip = restorer.upright(clean, view.row_at(distance))
    return cv2.cvtColor(strip, cv2.COLOR_RGB2HSV)


@functools.lru_cache(32)
def _band_rows(camera: Camera, nearest: float, farthest: float, height: float) -> tuple[int, int]:
    """The rows of the frame that hold the legs of anyone who stands between two distances."""
    ends = np.array([nearest, farthest])
    hips, soles = (camera.pixels(ends, 0 * ends, z)[1] for z in (height / 2, 0.0))
    return max(0, int(hips.min()) - 2), max(0, int(soles.max()) + 1)


def _in_band(
    view: GroundView, settings: PedestrianSettings, rgb: np.ndarray, nearest: float, farthest: float, stride: int
) -> list[np.ndarray]:
    """Blue trousers of the right size for where they stand, under a pale shirt."""
    camera, middle = view.camera, 0.7 * nearest + 0.3 * farthest
    top, bottom = _band_rows(camera, nearest, farthest, settings.height)
    band = rgb[top:bottom:stride]
    if not band.size:
        return []
    band = (
        cv2.resize(band, (rgb.shape[1] // stride, len(band)), interpolation=cv2.INTER_NEAREST) if stride > 1 else band
    )
    trousers = mask(_hsv(view, band, middle), settings.trousers)
    if cv2.countNonZero(trousers) == 0:
        return []
    trousers = cv2.dilate(trousers, np.ones((3, 3), np.uint8))
    boxes = map(cv2.boundingRect, cv2.findContours(trousers, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    # Less the dilation. A blob that reaches the band's bottom belongs to a nearer band.
    whole = [(x + 1, y + 1, w - 2, h - 2) for x, y, w, h in boxes if h >= 5 and y + h < len(band)]
    found = []
    for box in sorted(whole, key=lambda box: -box[3])[:_MAX_CANDIDATES]:
        left, row, width, height = (stride * value for value in box)
        row += top
        feet = camera.ground(left + (width - stride) / 2, row + _LEGS_TO_SOLES * height - stride / 2)
        if feet is None or feet[0] > farthest:
            continue
        stretch = math.hypot(
            1, (left - camera.lens.centre[0]) / camera.lens.focal[0]
        )  # of a wide lens, towards its sides
        hips, soles = camera.pixels(feet[:1], feet[1:], np.array([settings.height / 2, 0.0]))[1].tolist()
        chest = rgb[max(0, row - height // 2 - 1) : row]
        if 0.55 < height / (soles - hips) < 1.5 and 0 < width < 1.6 * stretch * height and chest.size:
            shirt = mask(_hsv(view, chest, middle)[:, left : left + width], settings.shirt)
            found += [feet] if cv2.countNonZero(shirt) > shirt.size / 8 else []
    return found
