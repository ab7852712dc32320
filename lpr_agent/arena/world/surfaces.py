"""The textured meshes: ground, walls, sky and panels."""

import math

import cv2
import numpy as np

from lpr_agent.arena.course import PANEL_SIZE, PANEL_STAND_OFF, WALL_HEIGHT, Bay, Course
from lpr_agent.arena.layout import Layout
from lpr_agent.arena.world import indoors, textures
from lpr_agent.arena.world.mesh import AMBIENT, Mesh, normals, place, split, sunshine
from lpr_agent.panels.texture import draw_panel

_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
_FOREST_LENGTH = 1.55
_SKY_RADIUS = 20.0


def _sheet(corners: np.ndarray, texture: np.ndarray) -> Mesh:
    """One picture over a quadrilateral that starts at the picture's bottom left."""
    return Mesh(split(corners[None]), split(_SQUARE[None]), texture)


def _in_sunlight(picture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(picture, alpha=AMBIENT + float(sunshine(normals(corners[None, :3]))[0]))


def _ground_corners(course: Course) -> np.ndarray:
    return np.pad((_SQUARE - 0.5) * course.size, ((0, 0), (0, 1)))


def ground(layout: Layout) -> Mesh:
    return _sheet(_ground_corners(layout.course), textures.ground(layout))


def walls(course: Course, rng: np.random.Generator) -> Mesh:
    right = _ground_corners(course)
    left, up = np.roll(right, -1, axis=0), (0, 0, WALL_HEIGHT)
    quads = np.stack([left, right, right + up, left + up], axis=1)
    repeats = np.linalg.norm(left - right, axis=1) / _FOREST_LENGTH
    outdoors = textures.houses if course.parking else textures.forest
    # The texture holds one band for each wall, in that wall's light.
    view = indoors.wall() if course.taped else cv2.GaussianBlur(outdoors(rng), (0, 0), 0.7)
    bands = [_in_sunlight(view, quad) for quad in quads]
    uvs = [(_SQUARE * (count, 0.99) + (0, band + 0.005)) / (1, len(bands)) for band, count in enumerate(repeats)]
    return Mesh(split(quads), split(np.array(uvs)), np.concatenate(bands[::-1]))


def sky(course: Course) -> Mesh:
    """A dome that faces inwards."""
    bearing, elevation = np.meshgrid(np.linspace(0, math.tau, 17), np.radians([0, 15, 28, 50, 70, 90]))
    xyz = [np.cos(elevation) * np.cos(bearing), np.cos(elevation) * np.sin(bearing), np.sin(elevation)]
    grid = np.stack([*(_SKY_RADIUS * axis for axis in xyz), 0.5 + 0 * bearing, 0.01 + elevation / 1.6], axis=-1)
    quads = np.stack([grid[:-1, 1:], grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:]], axis=2).reshape(-1, 4, 5)
    triangles = split(quads)
    return Mesh(triangles[..., :3], triangles[..., 3:], indoors.ceiling() if course.taped else textures.sky())


def panel(bay: Bay, plate: str, light: np.ndarray | float) -> Mesh:
    width, height = np.multiply(PANEL_SIZE, bay.scale)
    ahead = np.full(4, bay.car_size[0] / 2 + PANEL_STAND_OFF)
    corners = place(np.stack([ahead, (_SQUARE[:, 0] - 0.5) * width, _SQUARE[:, 1] * height], axis=1), bay.car)
    # Half size loses nothing, since the camera never comes near enough to see single texels.
    picture = cv2.resize(draw_panel(bay.number, plate), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return _sheet(corners, (_in_sunlight(picture, corners) * light).round().astype(np.uint8))
