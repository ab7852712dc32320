"""The reader's examples: plates photographed badly, then rectified by corners that are a little wrong."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from lpr_agent.alpr import shapes
from lpr_agent.alpr.reader import reader_view
from lpr_agent.detection import geometry
from lpr_agent.dice import Dice
from lpr_agent.training.alpr.clutter import draw_clutter
from lpr_agent.training.alpr.photos import Photo
from lpr_agent.training.alpr.plate_art import PlateArt, draw_plate, posed
from lpr_agent.training.alpr.stock import Stock
from lpr_agent.training.camera import photograph
from lpr_agent.training.pool import Sample

_VIEWS = 4  # of each drawn plate, since drawing costs more than photographing


def reader_samples(dice: Dice, stock: Stock, photos: Sequence[Photo], real_share: float) -> Iterator[Sample]:
    real = [(photo.image, *plate) for photo in photos for plate in photo.plates if _fits(plate[1])]
    while True:
        if real and dice.chance(real_share):
            for image, corners, rows in dice.choices(real, k=_VIEWS):
                yield _real_view(dice, image, corners), encode(rows)
        elif dice.chance(0.02):
            for _ in range(_VIEWS):
                scene = stock.picture(dice, shapes.READER_WIDTH, shapes.READER_HEIGHT)
                yield photograph(dice, scene, 1.5), encode(())
        else:
            art = draw_clutter(dice, stock) if dice.chance(0.015) else draw_plate(dice, stock)
            for _ in range(_VIEWS):
                scene, corners = snapshot(dice, stock, art)
                yield reader_view(scene, misplaced(dice, corners)), encode(art.rows)


def _fits(rows: tuple[str, ...]) -> bool:
    return 0 < len(rows) <= shapes.READER_ROWS and max(map(len, rows)) <= shapes.LONGEST_ROW


def encode(rows: tuple[str, ...]) -> np.ndarray:
    classes = np.full((shapes.READER_ROWS, shapes.LONGEST_ROW), shapes.BLANK, np.int32)
    for index, row in enumerate(rows):
        classes[index, : len(row)] = [shapes.ALPHABET.index(character) + 1 for character in row]
    return classes


def snapshot(dice: Dice, stock: Stock, art: PlateArt) -> tuple[np.ndarray, np.ndarray]:
    """A small photo of the plate, from barely legible to sharp, and the plate's corners in it."""
    least = max(6.2 * max(map(len, art.rows), default=6), 30, 12.5 * art.aspect * max(len(art.rows), 1))
    width = min(least * dice.log_uniform(1, dice.choice([2.0, 2.0, 4.5])), 230)
    corners = posed(dice, np.zeros(2), width, art.aspect)
    reach = np.abs(geometry.grown(corners, 0.16, 0.3)).max(axis=0).clip(4, 300)
    corners += reach + dice.random()
    scene = stock.picture(dice, int(2 * reach[0]), int(2 * reach[1]))
    if dice.chance(0.4):
        scene = cv2.addWeighted(scene, 0.25, np.full_like(scene, dice.randrange(256)), 0.75, 0)
    art.paste(scene, corners)
    return photograph(dice, scene, 0.68 * width / least, 0.8), corners


def misplaced(dice: Dice, corners: np.ndarray) -> np.ndarray:
    """The corners as a detector or a person cropping by hand might give them."""
    if dice.chance(0.12):
        upright = geometry.corners_of(geometry.box_of(corners))
        corners = corners + (upright - corners) * min(
            1.0, 1.3 * geometry.size_of(corners)[1] / geometry.box_of(corners)[3] - 0.3
        )
    width, height = geometry.size_of(corners)
    slop = dice.choice([0.5, 1.0, 1.0, 1.7])
    corners = geometry.grown(corners, dice.triangular(-0.025, 0.11, 0.02), dice.triangular(-0.06, 0.22, 0.03))
    shift = np.array([dice.spread(0.015), dice.spread(0.05)])
    wobble = np.array([[dice.spread(0.012), dice.spread(0.04)] for _ in range(4)])
    return corners + (shift + wobble) * slop * (width, height)


def _real_view(dice: Dice, image: np.ndarray, corners: np.ndarray) -> np.ndarray:
    width, height = geometry.size_of(corners)
    across = round(min(width, dice.uniform(70, 200)) * 1.5)
    down = min(max(round(across * height / width), 8), 400)
    scene = geometry.rectify(image, geometry.grown(corners, 0.25, 0.25), (max(across, 8), down))
    inner = geometry.grown(geometry.outline_of(scene), -1 / 6, -1 / 6)
    return reader_view(photograph(dice, scene, across / 150, 0.4), misplaced(dice, inner))
