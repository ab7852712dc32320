"""Random pieces of photos, for the generators to draw on."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from lpr_agent.dice import Dice
from lpr_agent.errors import LprError
from lpr_agent.images import load_named_image
from lpr_agent.media import images_under

_LONGEST_SIDE = 800


def load_pictures(folders: Sequence[Path]) -> list[np.ndarray]:
    pictures = []
    for folder in folders:
        if not (paths := images_under(folder)):
            raise LprError(f"{folder} holds no images")
        pictures += [no_larger_than(_LONGEST_SIDE, load_named_image(path))[0] for path in paths]
    return pictures


def no_larger_than(side: int, image: np.ndarray) -> tuple[np.ndarray, float]:
    """The image, and the scale that it is now at."""
    scale = min(side / max(image.shape), 1.0)
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), scale


def piece_of(dice: Dice, pictures: Sequence[np.ndarray], width: int, height: int) -> np.ndarray:
    """A piece of some photo, or coloured clouds."""
    if not pictures or dice.chance(0.1):
        cells = dice.randint(2, 12)
        return cv2.resize(dice.grain(cells, cells), (width, height), interpolation=cv2.INTER_CUBIC)
    photo = dice.choice(pictures)
    zoom = min(dice.log_uniform(0.4, 2.5), photo.shape[1] / width, photo.shape[0] / height)
    across, down = max(int(width * zoom), 1), max(int(height * zoom), 1)
    left, top = dice.randint(0, photo.shape[1] - across), dice.randint(0, photo.shape[0] - down)
    return cv2.resize(photo[top : top + down, left : left + across], (width, height))
