"""Generated vehicles at the roadside, seen from many places and in many lights, with their true boxes."""

import dataclasses
import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.detection.geometry import Box
from lpr_agent.dice import Dice
from lpr_agent.fleet.designs import Design
from lpr_agent.fleet.faces import Face, faces_of, wheel_outline
from lpr_agent.fleet.viewpoint import Viewpoint

Backdrop = Callable[[int, int], np.ndarray]  # a picture of some width and height
_FINER = 2  # times the resolution, for smooth edges


@dataclasses.dataclass(frozen=True)
class Model:
    design: Design
    faces: list[Face]

    @classmethod
    def of(cls, dice: Dice, design: Design) -> "Model":
        """Its wheels are turned afresh. A plate is too small in these scenes to need its text."""
        plate = cv2.copyMakeBorder(
            cv2.resize(dice.grain(14, 1), (42, 6)), 2, 2, 2, 2, cv2.BORDER_CONSTANT, value=(230,) * 3
        )
        return cls(design, faces_of(dice, design, plate if dice.chance(0.85) else None))


@dataclasses.dataclass(frozen=True)
class Shown:
    box: Box
    rear: Box
    front: Box


def passing_viewpoint(dice: Dice, along: float) -> Viewpoint:
    """A wide camera that looks square at the kerb, up to so far before or after the vehicle's middle."""
    side = dice.choice([-1, 1])
    place = (dice.spread(along), side * dice.uniform(3.4, 5), dice.uniform(0.6, 1.9))
    return Viewpoint.aimed(place, -side * math.pi / 2 + dice.gauss(0, 0.04), dice.gauss(0, 0.03), dice.gauss(0, 0.015))


def roadside_viewpoint(dice: Dice, design: Design) -> Viewpoint:
    """Either a camera that drives past, or one that is aimed at the vehicle from up to 35 degrees off its side."""
    if dice.chance(0.35):
        return passing_viewpoint(dice, 2.5)
    side, height = dice.choice([-1, 1]), dice.uniform(0.6, 1.9)
    distance, bearing = dice.log_uniform(5, 20), side * math.pi / 2 + min(max(dice.gauss(0, 0.25), -0.6), 0.6)
    height += distance * 0.2 * dice.random() ** 3
    place = (distance * math.cos(bearing), distance * math.sin(bearing), height)
    return Viewpoint.aimed(
        place, bearing + math.pi, math.atan2(height - design.height / 2, distance), dice.gauss(0, 0.025)
    )


def shown(model: Model, view: Viewpoint) -> Shown:
    design, side = model.design, 1 if view.place[1] > 0 else -1
    rear, front = (view.pixels(wheel_outline(design, axle, side)) for axle in (0, 1))
    x, z = (design.outline - (design.length / 2, 0)).T
    body = [view.pixels(np.column_stack([x, np.full(len(x), y * design.width / 2), z])) for y in (-1, 1)]
    return Shown(*map(geometry.box_of, (np.vstack([*body, rear, front]), rear, front)))


def framed_on(view: Viewpoint, box: Box, width: float, stretch: float, centre: np.ndarray) -> Viewpoint:
    """Zoomed and shifted to show the box so many pixels wide, about the centre."""
    zoom = width / box[2] * np.array([1, stretch])
    return view.framed(zoom, centre - zoom * geometry.centre_of(box))


def draw_scene(
    dice: Dice, size: tuple[int, int], view: Viewpoint, models: Sequence[Model], backdrop: Backdrop
) -> tuple[np.ndarray, list[Shown]]:
    """The view is of the first model. Up to two others park before it and behind it."""
    scene, fine = _street(dice, size, view, backdrop), view.framed((_FINER, _FINER))
    views = [fine]
    for end, model in zip(dice.sample([-1, 1], 2), models[1:], strict=False):
        apart = (models[0].design.length + model.design.length) / 2 + dice.uniform(0.6, 3.5)
        views.append(fine.of_vehicle_at(end * apart, dice.spread(0.2), dice.chance(0.5)))
    ambient, shadow = dice.uniform(0.55, 1.0), dice.uniform(0.05, 0.6) if dice.chance(0.9) else 1.0
    sun = np.array([dice.spread(0.4), dice.spread(0.4), dice.uniform(0.1, 0.4)])
    for model, seen in sorted(zip(models, views, strict=True), key=lambda pair: -abs(pair[1].place[0])):
        _cast_shadow(dice, scene, model.design, seen, shadow)
        seen.draw(scene, _weathered(dice, model.faces, backdrop), ambient, sun)
    coarse = [seen.framed((1 / _FINER, 1 / _FINER)) for seen in views]
    return cv2.resize(scene, size, interpolation=cv2.INTER_AREA), list(map(shown, models, coarse))


def _street(dice: Dice, size: tuple[int, int], view: Viewpoint, backdrop: Backdrop) -> np.ndarray:
    scene = backdrop(*size).copy()
    if dice.chance(0.12):  # a studio, or a bare wall
        scene[:] = dice.choice([(250, 250, 250), dice.colour(60)])
    if dice.chance(0.8):
        kerb = view.pixels(np.array([[0, -math.copysign(dice.uniform(1.2, 5), view.place[1]), 0]]))[0, 1]
        ground = scene[min(max(int(kerb), 0), size[1] - 1) :]
        tone = dice.near((dice.randint(45, 190),) * 3, 14) if dice.chance(0.85) else dice.near((80, 110, 55), 30)
        texture = dice.uniform(0, 0.3)
        ground[:] = cv2.addWeighted(ground[::-1], texture, np.full_like(ground, tone), 1 - texture, 0)
        for _ in range(dice.choice([0, 0, 1, 2])):
            ends = [(x, dice.randrange(len(ground) + 1)) for x in (dice.randint(-size[0], size[0]), size[0])]
            cv2.line(ground, ends[0], ends[1], dice.near((225, 225, 215), 25), dice.randint(1, 4))
    return cv2.resize(scene, None, fx=_FINER, fy=_FINER)


def _cast_shadow(dice: Dice, scene: np.ndarray, design: Design, view: Viewpoint, left: float) -> None:
    half = np.array([design.length + dice.spread(0.4), design.width + dice.uniform(-0.1, 0.6), 0]) / 2
    patch = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * half + (dice.spread(0.3), dice.spread(0.3), 0)
    light = np.full((scene.shape[0] // 4, scene.shape[1] // 4, 3), 255, np.uint8)
    cv2.fillConvexPoly(light, np.rint(view.pixels(patch) * 4).astype(np.int32), (255 * left,) * 3, cv2.LINE_AA, 4)
    soft = cv2.resize(cv2.blur(light, (dice.choice([1, 3, 5]),) * 2), scene.shape[1::-1])
    cv2.multiply(scene, soft, scene, 1 / 255)


def _weathered(dice: Dice, faces: list[Face], backdrop: Backdrop) -> list[Face]:
    """Real paint and glass mirror their surroundings, which the plain textures do not."""
    side = max((face.picture for face in faces), key=lambda picture: picture.size)
    gloss = dice.uniform(0, 0.5) if dice.chance(0.7) else 0.0
    mirrored = cv2.resize(backdrop(side.shape[1] // 4, side.shape[0] // 2), side.shape[1::-1])
    glossy = cv2.addWeighted(side, 1, mirrored, gloss, -gloss * cv2.mean(mirrored)[1])
    return [dataclasses.replace(face, picture=glossy) if face.picture is side else face for face in faces]
