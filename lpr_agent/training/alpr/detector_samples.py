"""The detector's examples: pieces of labelled photos, with plates swapped, added and imitated."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from lpr_agent.detection import geometry
from lpr_agent.dice import Dice
from lpr_agent.training.alpr.clutter import draw_clutter
from lpr_agent.training.alpr.photos import Photo
from lpr_agent.training.alpr.plate_art import PlateArt, draw_plate, posed
from lpr_agent.training.alpr.stock import Stock
from lpr_agent.training.camera import photograph
from lpr_agent.training.foul_weather import in_foul_weather
from lpr_agent.training.pool import Sample
from lpr_agent.training.targets import Placed, Truth, target_of

SIDE = 256
_FOUL_WEATHER_SHARE = 0.3
_WHOLE = (0.0, 0.0, float(SIDE), float(SIDE))


def detector_samples(dice: Dice, stock: Stock, photos: Sequence[Photo], real_share: float) -> Iterator[Sample]:
    plates = [draw_plate(dice, stock) for _ in range(16)]
    clutter = [draw_clutter(dice, stock) for _ in range(16)]
    while True:
        plates[dice.randrange(16)] = draw_plate(dice, stock)
        clutter[dice.randrange(16)] = draw_clutter(dice, stock)
        scene = _backdrop(dice, stock)
        placed: Placed = []
        if photos and dice.chance(0.8):
            swaps = None if dice.chance(real_share) else plates
            placed = _add_photo(dice, scene, dice.choice(photos), swaps)
        for _ in range(dice.choice([0, 1, 1, 2, 3])):
            _drop(dice, scene, dice.choice(clutter), placed)
        for _ in range(dice.choice([0, 0, 0, 1] if placed else [0, 1, 2, 3])):
            if (corners := _drop(dice, scene, dice.choice(plates), placed)) is not None:
                placed.append((corners, Truth.CORNERS))
        if dice.chance(_FOUL_WEATHER_SHARE):
            scene = in_foul_weather(dice, scene)
        narrowest = min((geometry.size_of(corners)[0] for corners, _ in placed), default=60)
        yield photograph(dice, scene, min(0.3 + narrowest / 45, 2.8), 0.7), target_of(placed, (SIDE, SIDE))


def _backdrop(dice: Dice, stock: Stock) -> np.ndarray:
    tiles = dice.choice([1, 1, 1, 2, 4])  # a patchwork is as busy as a street seen from afar
    side = SIDE // tiles
    scene = np.vstack([np.hstack([stock.picture(dice, side, side) for _ in range(tiles)]) for _ in range(tiles)])
    if dice.chance(0.3):  # the same things sideways or upside down are new textures
        scene = np.ascontiguousarray(np.rot90(scene, dice.randint(1, 3)))
    return scene


def _plate_width(dice: Dice) -> float:
    """Far plates, plates at the size of the detector's closer look, and any size at all."""
    return dice.log_uniform(*dice.choice([(12, 40), (16, 64), (56, 110), (30, 250)]))


def _add_photo(dice: Dice, scene: np.ndarray, photo: Photo, swaps: list[PlateArt] | None) -> Placed:
    """Lays a photo over the scene, with one of its plates in view or at a random place."""
    height, width = photo.image.shape[:2]
    focus, scale = np.array([dice.uniform(0, width), dice.uniform(0, height)]), dice.log_uniform(0.4, 1.6)
    goal = np.full(2, SIDE / 2)
    if photo.plates and dice.chance(0.85):
        corners = dice.choice(photo.plates)[0]
        across = geometry.size_of(corners)[0]
        focus, scale = corners.mean(axis=0), min(max(_plate_width(dice) / across, 0.08), 4.0 if swaps else 2.2)
        goal += np.array([dice.spread(1), dice.spread(1.1)]) * max(SIDE / 2 - 0.45 * across * scale - 8, 8)
    stretch = dice.uniform(1.0, 1.5) if width == height else dice.log_uniform(0.85, 1.15)  # squares are squeezed photos
    mirror = -1 if dice.chance(0.5 if swaps else 0.2) else 1
    turn = dice.gauss(0, 0.04)
    linear = np.array([[1, -turn], [turn, 1]]) @ np.diag([mirror * scale, scale / stretch])
    shift = goal - linear @ focus
    source, step = photo.blank if swaps else photo.image, 1
    while scale * step < 0.6:
        source, step = cv2.resize(source, None, fx=0.5, fy=0.5), step * 2
    matrix = np.c_[linear * step, shift + linear @ (step / 2, step / 2) - 0.5]
    cv2.warpAffine(source, matrix, (SIDE, SIDE), scene, borderMode=cv2.BORDER_TRANSPARENT)
    placed: Placed = []
    for original, _ in photo.plates:
        box = geometry.box_of(original @ linear.T + shift)
        if geometry.containment(box, _WHOLE) == 0:
            continue
        if swaps is None:
            placed.append((geometry.corners_of(box), Truth.BOX))
        elif dice.chance(0.92):
            art = dice.choice(swaps)
            across = min(box[2], (box[2] * box[3] * art.aspect) ** 0.5) * dice.uniform(0.9, 1.15)
            corners = posed(dice, geometry.centre_of(box), max(across, 4), art.aspect)
            art.paste(scene, corners, _tint(dice, geometry.rectify(photo.image, original, (8, 4), smooth=False)))
            placed.append((corners, Truth.CORNERS))
    return placed


def _tint(dice: Dice, surroundings: np.ndarray) -> tuple[float, ...]:
    """A pasted thing takes on the light of its place, or the detector would find it by its brightness."""
    light = surroundings.reshape(-1, 3).mean(axis=0) / 255
    return tuple(((light * 0.7 + light.mean() * 0.3) * dice.uniform(1, 1.7) + dice.uniform(0.05, 0.3)).clip(0.2, 1.1))


def _drop(dice: Dice, scene: np.ndarray, art: PlateArt, placed: Placed) -> np.ndarray | None:
    """Pastes the art at a random place, unless that would cover a plate."""
    centre = np.array([dice.uniform(10, SIDE - 10), dice.uniform(10, SIDE - 10)])
    corners = posed(dice, centre, _plate_width(dice), art.aspect)
    covered = art.covers(corners)
    if any(geometry.containment(covered, geometry.box_of(other)) for other, _ in placed):
        return None
    art.paste(scene, corners, _tint(dice, scene[::16, ::16]))
    return corners
