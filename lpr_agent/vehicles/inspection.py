"""Looks at one vehicle in one image: its wheels, their signatures, its colour and its type."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.detection.geometry import Box
from lpr_agent.errors import LprError
from lpr_agent.images import check_rgb
from lpr_agent.inference import shipped_network
from lpr_agent.vehicles import paint, shapes
from lpr_agent.vehicles.detector import SEARCH_SIDE, VehicleDetector
from lpr_agent.vehicles.matching import Look
from lpr_agent.vehicles.settings import STREET_TYPES, InspectionSettings
from lpr_agent.vehicles.signatures import WheelMatcher
from lpr_agent.vehicles.type_file import load_model
from lpr_agent.vehicles.type_model import TypeModel
from lpr_agent.vehicles.wheels import Pair, Wheel, WheelRules, select

_FACING_MARGIN = 0.3  # by which one wheel must look more like a front one than the other does
_CLEAR_PIXELS, _CLEAR_CONTRAST = 40, 5.0  # a wheel's width, and the standard deviation of its hubcap's grey levels


@dataclasses.dataclass(frozen=True)
class Inspection:
    box: Box
    look: Look
    wheels: Pair | None = None  # the rear and the front or, if `facing` is unknown, the left and the right
    facing: str | None = None  # left or right
    colour: str | None = None  # as #rrggbb
    crops: tuple[np.ndarray, ...] = ()  # of the wheels

    def record(self) -> dict[str, Any]:
        """As JSON."""
        axles = ("rear", "front") if self.facing else (None, None)
        wheels = [
            {"axle": axle, "box": _rounded(wheel.box), "score": round(wheel.score, 3)}
            for axle, wheel in zip(axles, self.wheels or (), strict=False)
        ]
        seen = {"facing": self.facing, "type": self.look.type, "colour": self.colour}
        return {"box": _rounded(self.box), **seen, "wheels": wheels}


def _rounded(box: Box) -> list[float]:
    return [round(float(value), 1) for value in box]


def type_model(name: str) -> TypeModel:
    """A path, or the name of the shipped model."""
    return load_model(shipped_network("street_types").with_suffix(".npz") if name == STREET_TYPES else Path(name))


class Inspector:
    def __init__(self, settings: InspectionSettings | None = None) -> None:
        self.settings = settings = settings or InspectionSettings()
        path = settings.network("vehicle_detector")
        self.detector, self.matcher = VehicleDetector(path), WheelMatcher(settings.network("wheel_matcher"))
        self.rules = WheelRules(**json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))["rules"])
        self._types = type_model(settings.type_model) if settings.type_model else None
        if self._types and self._types.needs_plate:
            raise LprError(f"{settings.type_model} is a model of fronts: train one on side views, with --framing whole")

    def vehicles(self, image: np.ndarray, thorough: bool = True) -> list[Box]:
        """The widest first. If `thorough`, an image that shows none is searched again for larger and smaller ones."""
        check_rgb(image)
        for side in (SEARCH_SIDE, 2 * SEARCH_SIDE, 2 * SEARCH_SIDE // 3)[: 3 if thorough else 1]:
            if found := self.detector.vehicles(image, self.settings.detection_threshold, side):
                return sorted((each.box for each in found), key=lambda box: -box[2])
        return []

    def wheels(self, image: np.ndarray, box: Box) -> Pair | None:
        """The left and the right."""
        check_rgb(image)
        return self.placed(image, select(self.detector.wheels(image, box), box, self.rules))

    def placed(self, image: np.ndarray, pair: Pair | None) -> Pair | None:
        return pair and (self.detector.look_closer(image, pair[0]), self.detector.look_closer(image, pair[1]))

    def inspect(self, image: np.ndarray, box: Box) -> Inspection:
        return self.describe(image, box, self.wheels(image, box))

    def inspect_all(self, image: np.ndarray) -> list[Inspection]:
        """The widest first. A photo in which no vehicle with wheels is found may be a close crop of one."""
        found = [self.inspect(image, box) for box in self.vehicles(image)]
        if any(each.wheels for each in found):
            return found
        whole = self.inspect(image, geometry.whole(image))
        is_vehicle = whole.wheels and min(wheel.score for wheel in whole.wheels) >= self.settings.detection_threshold
        return [whole] if is_vehicle else found

    def describe(self, image: np.ndarray, box: Box, pair: Pair | None) -> Inspection:
        kind = self._types.classify(geometry.cut_out(image, box)).name if self._types else None
        if pair is None:
            return Inspection(box, Look(kind))
        lead, door = pair[1].front - pair[0].front, paint.door_colour(image, pair)
        facing = None if abs(lead) < _FACING_MARGIN else "right" if lead > 0 else "left"
        wheels = (pair[1], pair[0]) if facing == "left" else pair
        size = (shapes.WHEEL_SIDE, shapes.WHEEL_SIDE)
        crops = tuple(geometry.rectify(image, geometry.corners_of(wheel.box), size, smooth=False) for wheel in wheels)
        signatures, clear = np.array([self.matcher.signature(crop) for crop in crops]), all(map(_clear, wheels, crops))
        look = Look(kind, signatures, paint.paint_of(door, crops), self.matcher.name, facing is not None, clear)
        return Inspection(box, look, wheels, facing, f"#{bytes(door.round().astype(np.uint8)).hex()}", crops)


def _clear(wheel: Wheel, crop: np.ndarray) -> bool:
    return bool(min(wheel.box[2:]) >= _CLEAR_PIXELS and crop[20:80, 20:80, 1].std() >= _CLEAR_CONTRAST)
