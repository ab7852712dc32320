"""The vehicle detector's examples: generated streets, and pieces of photos whose wheels are labelled."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.detection.geometry import Box
from lpr_agent.dice import Dice
from lpr_agent.fleet.designs import invent_design
from lpr_agent.fleet.hubcaps import invent_hubcap
from lpr_agent.training.camera import photograph
from lpr_agent.training.pool import Sample
from lpr_agent.training.targets import Placed, Truth, target_of
from lpr_agent.training.wheels import scenes
from lpr_agent.training.wheels.backdrops import backdrop
from lpr_agent.training.wheels.scenes import Model
from lpr_agent.vehicles.shapes import CLOSE_WHEEL, VEHICLE_WIDTH

SIZE = (192, 128)
_WHOLE = (0, 0, *SIZE)
_UNKNOWN: Placed = [(geometry.corners_of(_WHOLE), Truth.CUT_OFF)]


@dataclasses.dataclass(frozen=True)
class WheelPhoto:
    image: np.ndarray
    wheels: list[Box]


def detector_samples(
    dice: Dice, pictures: Sequence[np.ndarray], photos: Sequence[WheelPhoto], real_share: float
) -> Iterator[Sample]:
    """A target has the rows of each class in turn: vehicles, wheels, and front wheels."""
    models = [_model(dice) for _ in range(12)]
    while True:
        if dice.chance(0.3):
            models[dice.randrange(12)] = _model(dice)
        if photos and dice.chance(real_share):
            image, classes = _real(dice, dice.choice(photos), pictures)
        elif dice.chance(0.06):
            image, classes = backdrop(dice, pictures, *SIZE), [[], [], []]
        else:
            image, classes = _generated(dice, dice.sample(models, dice.choice([1, 1, 2, 3])), pictures)
        yield photograph(dice, image, 0.9, 0.5), np.stack([target_of(placed, SIZE) for placed in classes])


def _model(dice: Dice) -> Model:
    design = invent_design(dice, [invent_hubcap(dice) for _ in range(2)])
    outline = design.outline * (1, dice.uniform(0.92, 1.12))  # real vehicles vary more than the street's
    outline[[0, -1], 1] += dice.uniform(-0.04, 0.1)
    odd = {"outline": outline, "wheel": design.wheel * dice.uniform(0.92, 1.12)}
    paint = dice.choice([design.paint, design.paint, dice.colour(), dice.near((240, 240, 240), 10), (25, 25, 28)])
    return Model.of(dice, dataclasses.replace(design, paint=paint, **odd))


def _generated(dice: Dice, models: list[Model], pictures: Sequence[np.ndarray]) -> tuple[np.ndarray, list[Placed]]:
    view = scenes.roadside_viewpoint(dice, models[0].design)
    true, middle = scenes.shown(models[0], view), np.divide(SIZE, 2)
    stretch = dice.uniform(1.1, 1.85) if dice.chance(0.35) else dice.log_uniform(0.9, 1.1)  # photos get squashed
    match dice.choices(["vehicle", "wheel", "anywhere"], [4, 2, 4])[0]:
        case "vehicle":
            box, width, offset = true.box, VEHICLE_WIDTH * dice.log_uniform(0.8, 1.25), (14, 14)
        case "wheel":
            box, offset = dice.choice([true.rear, true.front]), (50, 24)
            width, stretch = CLOSE_WHEEL * dice.log_uniform(0.75, 1.3), box[2] / box[3] * dice.log_uniform(0.8, 1.25)
        case _:
            box, width = true.box, dice.log_uniform(60, 280)
            offset = (int(70 + 0.5 * width * dice.random()), 28)
    centre = middle + np.array([dice.spread(limit) for limit in offset])
    view = scenes.framed_on(view, box, width, stretch, centre)
    image, vehicles = scenes.draw_scene(dice, SIZE, view, models, functools.partial(backdrop, dice, pictures))
    fronts = [vehicle.front for vehicle in vehicles]
    wheels = [vehicle.rear for vehicle in vehicles] + fronts
    return image, [_in_view([vehicle.box for vehicle in vehicles]), _placed(wheels), _placed(fronts)]


def _placed(boxes: list[Box]) -> Placed:
    return [(geometry.corners_of(box), Truth.CORNERS) for box in boxes if geometry.containment(box, _WHOLE)]


def _in_view(boxes: list[Box]) -> Placed:
    """A vehicle that enters the frame is found by the part of it that shows."""
    parts = [corners.clip(0, SIZE) for corners, _ in _placed(boxes)]
    return [(part, Truth.CORNERS if np.ptp(part, axis=0).min() > 14 else Truth.CUT_OFF) for part in parts]


def _real(dice: Dice, photo: WheelPhoto, pictures: Sequence[np.ndarray]) -> tuple[np.ndarray, list[Placed]]:
    """Nothing is known of its vehicles, nor of which wheels are at the front."""
    wheel = dice.choice(photo.wheels)
    zoom = dice.log_uniform(20, 1.2 * CLOSE_WHEEL) / wheel[3] * np.array([dice.log_uniform(0.7, 1.2), 1])
    zoom[0] *= dice.choice([-1, 1])
    centre = np.divide(SIZE, 2) + np.array([dice.spread(65), dice.spread(34)])
    shift = centre - zoom * geometry.centre_of(wheel)
    scene, shrink = backdrop(dice, pictures, *SIZE).copy(), min(1.5 * abs(zoom[1]), 1.0)
    source = cv2.resize(photo.image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    matrix = np.c_[np.diag(zoom / shrink), shift + zoom / shrink / 2 - 0.5]
    cv2.warpAffine(source, matrix, SIZE, scene, borderMode=cv2.BORDER_TRANSPARENT)
    wheels = [geometry.box_of(geometry.corners_of(box) * zoom + shift) for box in photo.wheels]
    return scene, [_UNKNOWN, _placed(wheels), _UNKNOWN]
