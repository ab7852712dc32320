"""A vehicle as flat, textured faces, which Gazebo and our own renderer both draw.

The origin is on the ground under the vehicle's middle, with x to its nose, y to its left and z up.
"""

import dataclasses
import itertools

import numpy as np

from lpr_agent.dice import Dice
from lpr_agent.fleet import livery
from lpr_agent.fleet.designs import Design
from lpr_agent.fleet.hubcaps import draw_wheel

Vector = tuple[float, float, float]

PROUD = 0.02  # of the body, for wheels and plates
_TYRE_WIDTH, _TREAD_SIDES = 0.22, 12
_PLATE_AREA = 0.52 * 0.115
_RUBBER = np.full((2, 2, 3), 26, np.uint8)
_SQUARE = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]])


@dataclasses.dataclass(frozen=True, eq=False)
class Face:
    picture: np.ndarray
    outline: np.ndarray  # in the picture's pixels; all of it is in sight of its first point
    frame: np.ndarray  # takes a pixel's x, y and 1 to its place
    normal: np.ndarray

    @property
    def corners(self) -> np.ndarray:
        return self.outline @ self.frame[:, :2].T + self.frame[:, 2]


def _face(picture: np.ndarray, outline: np.ndarray, axes: list, normal: tuple[float, ...] | np.ndarray) -> Face:
    """`axes` are the steps of one pixel across and one down, and the place of the picture's top left."""
    return Face(picture, outline, np.array(axes, float).T, np.array(normal, float))


def sheet(picture: np.ndarray, top_left: Vector, across: Vector, down: Vector) -> Face:
    """A whole picture over a rectangle, seen from the side on which it reads right."""
    height, width = picture.shape[:2]
    normal = np.cross(down, across)
    axes = [np.divide(across, width), np.divide(down, height), top_left]
    return _face(picture, _SQUARE * (width, height), axes, normal / np.linalg.norm(normal))


def faces_of(dice: Dice, design: Design, plate: np.ndarray | None) -> list[Face]:
    """From the innermost to the outermost, so that painting them in order hides what should be hidden."""
    return [*_treads(design), *_strip(design), *_plates(design, plate), *_sides(design), *_wheels(dice, design)]


def wheel_outline(design: Design, axle: int, side: int) -> np.ndarray:
    """Points round the outer face of a tyre. `axle` is 0 for the rear, and `side` 1 for the left or -1."""
    angles, radius = np.linspace(0, 2 * np.pi, 24, endpoint=False), design.wheel / 2
    x, y = design.axles[axle] - design.length / 2, side * (design.width / 2 + PROUD)
    return np.column_stack([x + radius * np.cos(angles), np.full(24, y), radius * (1 + np.sin(angles))])


def _sides(design: Design) -> list[Face]:
    picture, pixel = livery.paint_side(design), 1 / livery.SIDE_SCALE
    points = np.vstack([(design.length / 2, design.clearance), design.outline])
    outline = (points * (1, -1) + (0, design.height)) / pixel
    steps = [(pixel, 0, 0), (0, 0, -pixel)]
    return [
        _face(picture, outline, [*steps, (-design.length / 2, side * design.width / 2, design.height)], (0, side, 0))
        for side in (-1, 1)
    ]


def _strip(design: Design) -> list[Face]:
    picture, scale = livery.paint_strip(design), livery.STRIP_SCALE
    faces, along = [], livery.strip_distances(design) * scale
    for (start, stop), (here, there) in zip(itertools.pairwise(along), itertools.pairwise(design.outline), strict=True):
        step_x, step_z = (there - here) / (stop - start)
        origin = (here[0] - design.length / 2 - start * step_x, design.width / 2, here[1] - start * step_z)
        outline = _SQUARE * (stop - start, design.width * scale) + (start, 0)
        axes = [(step_x, 0, step_z), (0, -1 / scale, 0), origin]
        faces.append(_face(picture, outline, axes, (-step_z * scale, 0, step_x * scale)))
    return faces


def _plates(design: Design, plate: np.ndarray | None) -> list[Face]:
    if plate is None:
        return []
    width, height = np.multiply(plate.shape[1::-1], (_PLATE_AREA / plate[..., 0].size) ** 0.5)
    return [
        sheet(
            plate,
            (end * (design.length / 2 + PROUD), -end * width / 2, top - 0.04),
            (0, end * width, 0),
            (0, 0, -height),
        )
        for end, top in ((-1, design.outline[1, 1]), (1, design.outline[-2, 1]))
    ]


def _wheels(dice: Dice, design: Design) -> list[Face]:
    faces, angles = [], np.linspace(0, 2 * np.pi, 32, endpoint=False)
    for axle, hubcap in zip(design.axles, design.hubcaps, strict=True):
        picture = draw_wheel(dice, hubcap)
        pixel = design.wheel / len(picture)
        outline = (np.column_stack([np.cos(angles), np.sin(angles)]) + 1) * len(picture) / 2
        for side in (-1, 1):
            x, y = axle - design.length / 2 + side * design.wheel / 2, side * (design.width / 2 + PROUD)
            axes = [(-side * pixel, 0, 0), (0, 0, -pixel), (x, y, design.wheel)]
            faces.append(_face(picture, outline, axes, (0, side, 0)))
    return faces


def _treads(design: Design) -> list[Face]:
    """Only the lower halves, since the body hides the rest."""
    faces, angles = [], np.linspace(np.pi, 2 * np.pi, _TREAD_SIDES // 2 + 1)
    ring = np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)]) * design.wheel / 2
    for axle, side, (here, there) in itertools.product(design.axles, (-1, 1), itertools.pairwise(ring)):
        origin = here + np.array([axle - design.length / 2, side * (design.width / 2 + PROUD), design.wheel / 2])
        axes = [(there - here) / 2, (0, -side * _TYRE_WIDTH / 2, 0), origin]
        faces.append(_face(_RUBBER, 2 * _SQUARE, axes, (here + there) / np.linalg.norm(here + there)))
    return faces
