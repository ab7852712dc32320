"""Invents wheel designs, and draws them face on with their tyres."""

import dataclasses
import functools
import math

import cv2
import numpy as np

from lpr_agent.dice import Colour, Dice

# Each style, with the numbers of spokes or openings that it comes in.
_COUNTS = {
    "spokes": (3, 4, 5, 5, 5, 6, 6, 7, 8, 9, 10, 12, 14, 16),
    "paired": (4, 5, 5, 6, 7, 8),
    "forked": (4, 5, 5, 6, 7, 8),
    "mesh": (6, 7, 8, 10),
    "holes": (4, 5, 6, 8, 10, 12, 14),
    "slots": (4, 5, 6, 7, 8, 10, 12),
}
_FINISHES = [(205, 207, 212)] * 5 + [(235, 235, 235), (160, 162, 168), (110, 112, 118), (62, 62, 66), (190, 160, 90)]


@dataclasses.dataclass(frozen=True)
class Hubcap:
    """Radii are shares of the rim's, which is a share of the tyre's."""

    style: str
    count: int
    width: float  # 0 to 1, of a spoke or an opening
    flare: float  # how much wider a spoke is at the rim than at the hub
    twist: float  # radians from the hub to the rim
    reach: float  # where spokes fork, or openings lie
    hub: float
    lugs: int
    rim: float
    finish: Colour
    lip: Colour
    badge: Colour


def invent_hubcap(dice: Dice) -> Hubcap:
    style, finish = dice.choice(["spokes", *_COUNTS]), dice.near(dice.choice(_FINISHES), 8)
    return Hubcap(
        style,
        dice.choice(_COUNTS[style]),
        width=dice.random(),
        flare=dice.uniform(-0.5, 0.9),
        twist=dice.uniform(0.25, 0.6) * dice.choice([-1, 1]) if dice.chance(0.15) else 0.0,
        reach=dice.uniform(0.45, 0.75),
        hub=dice.uniform(0.2, 0.42),
        lugs=dice.choice([0, 4, 5, 5, 6]),
        rim=dice.uniform(0.58, 0.8),
        finish=finish,
        lip=dice.choice(_FINISHES) if dice.chance(0.25) else finish,
        badge=dice.choice([finish, finish, (35, 35, 40), dice.colour(20, 200)]),
    )


def draw_wheel(dice: Dice, hubcap: Hubcap, side: int = 128) -> np.ndarray:
    """The tyre fills the square. The wheel's turn, its light and its dirt are drawn afresh."""
    out, bearing = _polar(side)
    radius, angle, pixel = out / hubcap.rim, bearing + dice.uniform(0, math.tau), 2 / side / hubcap.rim

    def cover(inside: np.ndarray) -> np.ndarray:
        return np.clip(inside / pixel + 0.5, 0, 1)

    face = np.maximum(_metal(hubcap, radius, angle), hubcap.hub - radius)
    lugs = _openings(radius, angle, hubcap.lugs, 0.7 * hubcap.hub, 0.04) if hubcap.lugs else -radius - 1
    rubber, gloom = dice.log_uniform(18, 75), dice.uniform(5, 30)
    layers = [
        (0.72 - radius, (gloom + dice.uniform(0, 45),) * 3),  # the brake disc
        (face, hubcap.finish),
        (lugs, (40, 40, 42)),
        (0.42 * hubcap.hub - radius, hubcap.badge),
        (radius - 0.9, hubcap.lip),
        (radius - 1, (rubber, rubber, 1.04 * rubber)),
    ]
    picture = np.full((3, side, side), gloom, np.float32)
    for inside, colour in layers:
        picture += cover(inside) * (np.array(colour, np.float32)[:, None, None] - picture)
    sidewall = np.sin(np.pi * np.clip((out - hubcap.rim) / (1 - hubcap.rim), 0, 1))
    relief = np.where(radius > 0.9, 0.07 * sidewall, np.clip(face, 0, 0.05))
    sun, (slope_down, slope_across) = dice.gauss(0, 0.8), np.gradient(relief, pixel)
    light = 1 + dice.uniform(0.05, 0.4) * np.clip(math.cos(sun) * slope_down + math.sin(sun) * slope_across, -1, 1)
    dirt = 1 + (dice.clouds(side, side, dice.randint(2, 6)).astype(np.float32) - 128) * dice.uniform(0, 0.004)
    return cv2.convertScaleAbs(cv2.merge(list(picture * (light * dirt))))


@functools.cache
def _polar(side: int) -> tuple[np.ndarray, np.ndarray]:
    down, across = ((np.indices((side, side)) + 0.5) * 2 / side - 1).astype(np.float32)
    return np.hypot(across, down), np.arctan2(down, across)


def _from_nearest(angle: np.ndarray, count: int) -> np.ndarray:
    """The angle to the nearest of so many evenly spaced rays."""
    turns = angle * (count / math.tau)
    return np.abs(turns - np.rint(turns)) * (math.tau / count)


def _openings(radius: np.ndarray, angle: np.ndarray, count: int, ring: float, size: float) -> np.ndarray:
    return size - np.sqrt((radius - ring) ** 2 + (radius * _from_nearest(angle, count)) ** 2)


def _metal(hubcap: Hubcap, radius: np.ndarray, angle: np.ndarray) -> np.ndarray:
    """How far each point is within the metal, or less than 0 in a gap."""
    angle, sector, width = angle + hubcap.twist * radius, math.pi / hubcap.count, hubcap.width
    aside, widening = radius * _from_nearest(angle, hubcap.count), 1 + hubcap.flare * (radius - 0.5)
    thin = (0.028 + 0.025 * width) * widening
    match hubcap.style:
        case "spokes":
            return (0.025 + sector * (0.04 + 0.22 * width)) * widening - aside
        case "paired":
            return thin - np.abs(aside - 0.16 * hubcap.reach * widening**2)
        case "forked":
            return 1.2 * thin - np.abs(aside - 0.5 * sector * np.maximum(radius - hubcap.reach + 0.1, 0) * 1.6)
        case "mesh":
            return 0.8 * thin - np.abs(aside - 2 * sector * radius * np.abs(radius - hubcap.reach))
        case "holes":
            ring = hubcap.reach / 2 + 0.32
            return -_openings(radius, angle, hubcap.count, ring, min(0.06 + 0.13 * width, 0.75 * sector * ring))
    return np.maximum(aside - sector * radius * (0.35 + 0.4 * width), np.maximum(hubcap.reach - radius, radius - 0.85))
