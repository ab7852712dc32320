"""Synthetic darkness, rain, snow and fog for measuring. Nothing shipped is trained on these."""

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

Effect = Callable[[np.ndarray, np.random.Generator], np.ndarray]  # RGB as float32, from 0 to 255

_CLOUD = np.array([200, 203, 208], np.float32)
_STREET_LIGHT = np.array([1.15, 1.0, 0.85], np.float32)
_SIDE = 960  # lengths below are pixels in an image with the area of this square, and scale with it


def dark(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A quarter of the brightness, under warm light, with the shot and read noise of a high gain."""
    dim = 0.25 * image * _STREET_LIGHT
    return dim + np.sqrt(0.5 * dim + 9) * random.standard_normal(dim.shape, np.float32)


def rain(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A veil, streaks in the air, and drops on the glass that show the scene blurred and displaced."""
    unit = _unit(image)
    streaks = _specks(image, random, 1500, length=(20, 60), width=(1, 2.2))
    wet = _blend(_blend(image, _CLOUD, np.float32(0.15)), _CLOUD + 25, 0.55 * streaks)
    through_drops = cv2.GaussianBlur(np.roll(wet, round(6 * unit), axis=0), (0, 0), 3 * unit)
    return _blend(wet, through_drops, _specks(image, random, 70, length=(0, 10), width=(14, 40)))


def snow(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    far, near = _specks(image, random, 5000, (0, 5), (1.5, 4)), _specks(image, random, 300, (0, 10), (5, 11))
    return _blend(_blend(image, _CLOUD, np.float32(0.25)), np.full(3, 245, np.float32), 0.85 * np.maximum(far, near))


def fog(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Leaves 20 to 45% of the contrast, in patches. A photo has no depths, so near things fade as far ones do."""
    density = cv2.resize(random.uniform(0.55, 0.8, (3, 4)).astype(np.float32), image.shape[1::-1])
    faded = _blend(cv2.GaussianBlur(image, (0, 0), _unit(image)), _CLOUD, density[..., None])
    return faded + 2 * random.standard_normal(image.shape, np.float32)


EFFECTS: dict[str, Effect] = {effect.__name__: effect for effect in (dark, rain, snow, fog)}


def degraded(image: np.ndarray, effects: Sequence[str], seed: int) -> np.ndarray:
    result, random = image.astype(np.float32), np.random.default_rng(seed)
    for name in effects:
        result = EFFECTS[name](result, random)
    return result.round().clip(0, 255).astype(np.uint8)


def save_degraded(image: np.ndarray, effects: Sequence[str], seed: int, path: Path) -> None:
    Image.fromarray(degraded(image, effects, seed)).save(path, "JPEG", quality=92)


def _unit(image: np.ndarray) -> float:
    return float(np.sqrt(image.shape[0] * image.shape[1]) / _SIDE)


def _blend(image: np.ndarray, cover: np.ndarray, opacity: np.ndarray | np.float32) -> np.ndarray:
    return image + (cover - image) * opacity


def _specks(
    image: np.ndarray, random: np.random.Generator, count: int, length: tuple[float, float], width: tuple[float, float]
) -> np.ndarray:
    """The opacity of round-ended strokes that all fall the same way."""
    size = np.rint(np.divide(image.shape[1::-1], _unit(image))).astype(int)
    sheet, slant = np.zeros(size[::-1], np.uint8), random.uniform(-0.35, 0.35)
    starts = random.uniform(0, size, (count, 2))
    ends = starts + random.uniform(*length, (count, 1)) * (np.sin(slant), np.cos(slant))
    for start, end, thickness in zip(starts.astype(int), ends.astype(int), random.uniform(*width, count), strict=True):
        cv2.line(sheet, start.tolist(), end.tolist(), (255,), round(thickness))
    soft = cv2.resize(cv2.GaussianBlur(sheet, (0, 0), 0.8), image.shape[1::-1])
    return soft[..., None] / np.float32(255)
