"""Paints the ground, the forest or the houses on the walls and the sky, in RGB."""

import itertools

import cv2
import numpy as np
import shapely

from lpr_agent.arena.course import PARKING_SIZE
from lpr_agent.arena.layout import Layout, rectangle
from lpr_agent.arena.world import indoors

ROAD, GRASS, WHITE, RED = (84, 84, 84), (28, 140, 68), (255, 255, 255), (254, 0, 0)
_PAVEMENT, _PAVING = (168, 140, 104), (140, 104, 76)
_GROUND_PX_PER_M = 300
_SUBPIXEL_BITS = 4
_SUPERSAMPLING = 2


def ground(layout: Layout) -> np.ndarray:
    """Seen from above with north at the top, and stretched over the course's size."""
    size, taped = np.array(layout.course.size), layout.course.taped
    width, height = np.ceil(size * _GROUND_PX_PER_M).astype(int).tolist()
    fine = np.array([width, height]) * _SUPERSAMPLING
    image = cv2.merge([np.full(fine[::-1], level, np.uint8) for level in (indoors.FLOOR if taped else GRASS)])

    def paint(shape: shapely.Geometry, colour: tuple[int, int, int]) -> None:
        # The fill takes in every pixel that the outline touches, which would widen the shape.
        thinner = shape.buffer(-0.5 / _GROUND_PX_PER_M / _SUPERSAMPLING, join_style="mitre")
        rings = [np.array(ring.coords) for ring in shapely.get_rings(shapely.get_parts(thinner))]
        pixels = [((ring * (1, -1) / size + 0.5) * fine - 0.5) * 2**_SUBPIXEL_BITS for ring in rings]
        cv2.fillPoly(image, [ring.round().astype(np.int32) for ring in pixels], colour, shift=_SUBPIXEL_BITS)

    for bay in layout.course.parking:
        paint(rectangle(bay.pose, (PARKING_SIZE[0] + 0.1, 0.5), left=-0.1), _PAVEMENT)
    for bay in layout.course.parking:
        paint(rectangle(bay.pose, PARKING_SIZE), _PAVING)
    paint(layout.paved, indoors.WHITE_TAPE if taped else WHITE)
    if taped:
        paint(layout.paved & layout.inner_blocks, indoors.YELLOW_TAPE)
    paint(layout.asphalt, indoors.FLOOR if taped else ROAD)
    for crosswalk in layout.course.crosswalks:
        paint(shapely.MultiPolygon(layout.stripes(crosswalk)), WHITE)
        paint(shapely.MultiPolygon(layout.stop_bars(crosswalk)), RED)
    image = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    return indoors.worn_and_lit(image, layout.course.size) if taped else image


def forest(rng: np.random.Generator) -> np.ndarray:
    """A misty wood in full light, which repeats from side to side."""
    height, width = 256, 768

    def clouds(rows: int, columns: int) -> np.ndarray:
        coarse = rng.random((rows, columns), np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)[..., None]

    down = np.linspace(0, 1, height, dtype=np.float32)[:, None, None]
    mist = np.clip(1.2 - 1.1 * down - 0.5 * clouds(3, 9), 0.05, 1)
    image = (mist * (235, 240, 235) + (1 - mist) * (45, 65, 45)).astype(np.float32)
    for nearness in np.linspace(0, 1, 130) ** 3:
        foot, lean, thickness = rng.uniform(0, width), rng.normal(0, 16), 1.5 + 13 * nearness * rng.uniform(0.3, 1)
        tone = rng.uniform(35, 120) if rng.random() < 0.3 + nearness else rng.uniform(150, 225)
        for x in (foot - width, foot, foot + width):
            trunk = [(x - thickness, height), (x + thickness, height), (x + lean + thickness / 2, 0), (x + lean, 0)]
            cv2.fillConvexPoly(image, np.array(trunk, np.int32), (tone, 0.98 * tone, 0.86 * tone))
    image *= (0.75 + 0.4 * clouds(60, 380)) * (1.05 - 0.45 * down)
    boughs = np.clip(5 * (clouds(4, 11) + 0.5 * clouds(70, 90) - 1.0), 0, 0.85)
    image += boughs * ((0.3 + clouds(110, 170)) * (52, 88, 70) - image)
    ferns = np.clip(6 * (down + 0.3 * clouds(2, 12) + 0.2 * clouds(60, 70) - 1.03), 0, 1)
    image += ferns * ((0.12 + clouds(90, 80) * clouds(40, 30) * 1.7) * (120, 160, 80) - image)
    return np.clip(image, 0, 255).astype(np.uint8)


def houses(rng: np.random.Generator) -> np.ndarray:
    """A terrace in full light, which repeats from side to side."""
    height, width = 256, 192
    fronts = []
    for wall in rng.permutation([(222, 150, 120), (250, 235, 200), (190, 205, 215), (205, 120, 100)]):
        front = np.clip(wall + rng.normal(0, 5, (height, width, 1)), 0, 255).astype(np.uint8)
        front[:10], front[:, :2] = (120, 100, 95), (130, 120, 115)
        for left, top in itertools.product((22, 80, 138), (36, 146)):
            is_door = (left, top) == (80, 146)
            pane = (left, top, 32, height - top if is_door else 56)
            cv2.rectangle(front, pane, rng.integers(40, 140, 3).tolist() if is_door else (70, 90, 110), -1)
            cv2.rectangle(front, pane, (250, 250, 245), 2)
        fronts.append(front)
    return np.hstack(fronts)


def sky() -> np.ndarray:
    """From the zenith at the top to the horizon at the bottom."""
    elevations = np.linspace(90, 0, 128)
    levels = {0: (150, 165, 215), 15: (126, 143, 202), 28: (102, 118, 180), 50: (86, 98, 160), 90: (80, 92, 152)}
    column = np.stack([np.interp(elevations, list(levels), channel) for channel in zip(*levels.values(), strict=True)])
    return np.repeat(column.T[:, None], 4, axis=1).round().astype(np.uint8)
