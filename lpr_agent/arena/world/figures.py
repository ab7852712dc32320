"""The things that stand on the course, each at the origin and heading along +x."""

import math

import numpy as np

from lpr_agent.arena.course import PEDESTRIAN_SIZE, SCENERY_SIZES, TRUCK_SIZE, Bay, Scenery
from lpr_agent.arena.world.mesh import Colour, Solid, blob, block, join, loft, tube

_LEAF, _BARK, _FIR, _TREE_SHADE = (55, 90, 15), (95, 55, 25), (80, 135, 35), (43, 43, 42)
_SKIN, _HAIR, _SHIRT, _JEANS = (215, 160, 130), (55, 45, 38), (245, 242, 235), (55, 105, 165)
_SILVER, _SILL, _GLASS, _TYRE, _LAMP = (225, 225, 225), (140, 140, 140), (55, 55, 58), (52, 52, 52), (170, 50, 40)


def parked_car(bay: Bay, light: np.ndarray | float = 1.0) -> Solid:
    length, width, height = bay.car_size
    box = block((-length / 2, length / 2), (-width / 2, width / 2), (0, height), (0, 0, 255))
    car = box.placed(bay.car).lit(sunlit=(255, 255, 255))
    return Solid(car.triangles, car.colours * light)


def scenery(item: Scenery, rng: np.random.Generator) -> Solid:
    trunk = SCENERY_SIZES[item.kind][0] / 2
    if item.kind == "decoy":
        return _decoy().placed(item.pose).lit(shade=(45, 40, 40)) + _windscreen().placed(item.pose)
    if item.kind == "fir":
        return _fir(trunk, rng).placed(item.pose).lit(shade=(50, 72, 38))
    width, height = (0.9, 0.62) if item.kind == "big_tree" else (0.36, 0.48)
    return _broad_tree(trunk, width, height, rng).placed(item.pose).lit(shade=_TREE_SHADE)


def _broad_tree(trunk: float, width: float, height: float, rng: np.random.Generator) -> Solid:
    fork = 0.3 * height
    spine = [(0, 0, 0), (0, 0, 0.5 * fork), (*rng.uniform(-0.01, 0.01, 2), fork), (0, 0, 0.8 * height)]
    parts = [tube(spine, [trunk, 0.9 * trunk, 0.55 * trunk, 0.2 * trunk], _BARK, sides=7)]
    clumps, turn = 14, rng.uniform(0, math.tau)
    for index in range(clumps):
        level = index / (clumps - 1)
        radius = width * rng.uniform(0.15, 0.2)
        half_height = height * rng.uniform(0.075, 0.11)
        reach, angle = (width / 2 - radius) * math.sqrt(1 - level**2), turn + 2.4 * index
        z = 1.1 * fork + half_height + level * (height - 1.1 * fork - 2 * half_height)
        centre = (reach * math.cos(angle), reach * math.sin(angle), z)
        parts.append(blob(centre, radius, half_height, _LEAF, sides=6))
        if index < 4:
            parts.append(tube([(0, 0, 0.8 * fork), centre], [0.3 * trunk, 0.12 * trunk], _BARK, sides=3))
    return join(parts)


def _fir(trunk: float, rng: np.random.Generator) -> Solid:
    parts = [tube([(0, 0, 0), (0, 0, 0.5)], [trunk, 0.0], _BARK, sides=4)]
    for base in np.linspace(0.04, 0.44, 8):
        angles = np.linspace(0, math.tau, 10, endpoint=False) + rng.uniform(0, 1)
        radii = (0.16 - 0.3 * base) * np.tile([1.0, 0.4], 5)
        skirt = np.stack([radii * np.cos(angles), radii * np.sin(angles), np.full(10, base)], axis=1)
        parts.append(loft(np.array([skirt, np.tile((0, 0, base + 0.07), (10, 1))]), _FIR))
    return join(parts)


def _wheels(axles: tuple[float, float], half_track: float, radius: float, hub: Colour) -> Solid:
    parts = []
    for x in axles:
        for side in (-1, 1):
            inner, outer, cap = ((x, side * (half_track - inset), radius) for inset in (0.018, 0.001, 0.0))
            parts.append(tube([inner, outer], [radius, radius], _TYRE, sides=10))
            parts.append(tube([outer, cap], [0.55 * radius, 0.5 * radius], hub, sides=8))
    return join(parts)


def _decoy() -> Solid:
    length, width, height = SCENERY_SIZES["decoy"]
    x, y, red = length / 2, width / 2 - 0.002, (150, 10, 5)
    body = block((-x, x), (-y, y), (0.01, 0.038), red)
    cabin = block((-0.07, 0.045), (-0.038, 0.038), (0.038, height), red, top_x=(-0.045, 0.015))
    bumper = block((x, x + 0.002), (-y, y), (0.012, 0.018), _SILVER)
    return body + cabin + bumper + _wheels((-0.07, 0.07), width / 2, 0.015, _TYRE)


def _windscreen() -> Solid:
    return block((0.03, 0.045), (-0.033, 0.033), (0.04, 0.058), (72, 112, 200), top_x=(0.01, 0.02))


def pedestrian() -> Solid:
    """Caught in mid-stride. The face and the hair show which way it heads."""
    reach, _, height = np.array(PEDESTRIAN_SIZE) / (2, 2, 1)
    hip, shoulder = 0.5 * height, 0.82 * height
    parts = [
        tube([(0, 0, hip), (0, 0, 0.76 * height), (0, 0, shoulder + 0.003)], [0.008, 0.01, 0.005], _SHIRT),
        blob((0.001, 0, height - 0.008), 0.005, 0.007, _SKIN, sides=6),
        blob((-0.001, 0, height - 0.0055), 0.0052, 0.0055, _HAIR, sides=6),
    ]
    for side in (-1, 1):
        foot, y = side * (reach - 0.006), side * 0.004
        parts.append(tube([(foot, y, 0.003), (0.6 * foot, y, hip / 2), (0, y, hip)], [0.003, 0.004, 0.005], _JEANS))
        parts.append(block((foot - 0.003, foot + 0.006), (y - 0.002, y + 0.002), (0, 0.003), _SKIN))
        elbow = (-side * 0.004, side * 0.014, 0.68 * height)
        parts.append(tube([elbow, (0, side * 0.01, shoulder - 0.002)], [0.003, 0.0035], _SHIRT, sides=4))
        parts.append(tube([(-side * 0.012, side * (reach - 0.002), hip), elbow], [0.002, 0.0025], _SKIN, sides=4))
    return join(parts)


def truck() -> Solid:
    length, width, height = TRUCK_SIZE
    x, y = length / 2, width / 2 - 0.003
    return join(
        [
            block((-x, x), (-y, y), (0.016, 0.028), _SILL),
            block((-x + 0.003, x - 0.002), (-y, y), (0.028, 0.058), _SILVER),
            block((-x + 0.007, -0.035), (-y + 0.004, y - 0.004), (0.058, 0.0595), _TYRE),
            block((-0.03, 0.075), (-y + 0.005, y - 0.005), (0.058, height - 0.004), _GLASS, top_x=(-0.027, 0.048)),
            block((-0.028, 0.049), (-y + 0.004, y - 0.004), (height - 0.004, height), _SILVER),
            *(
                block((at, at + 0.007), (side, side + 0.004), (0.058, height), _SILVER)
                for at in (-0.031, 0.008)
                for side in (-y + 0.004, y - 0.008)
            ),
            *(
                block((-x + 0.002, -x + 0.008), (at, at + 0.011), (0.038, 0.054), _LAMP)
                for at in (-y - 0.001, y - 0.01)
            ),
            block((x - 0.003, x - 0.001), (-0.03, 0.03), (0.032, 0.054), _GLASS),
            _wheels((-0.072, 0.085), width / 2, 0.019, _SILVER),
        ]
    )
