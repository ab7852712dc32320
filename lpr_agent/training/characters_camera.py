"""Imitates what a renderer, the light and a camera do to a panel's texture."""

import cv2
import numpy as np

from lpr_agent.dice import Dice
from lpr_agent.panels import layout
from lpr_agent.panels.warp import homography
from lpr_agent.training.foul_weather import with_falling

FULL_SIZE = np.array([layout.TEXTURE_WIDTH, layout.TEXTURE_HEIGHT])
MARGIN = 6  # pixels of car and road around the panel


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def random_corners(rng: np.random.Generator, width: float) -> np.ndarray:
    """A panel's outline from an oblique, slightly rolled view. A wide lens stretches it near the frame's edge."""
    height = width * log_uniform(rng, 0.7, 2.2)
    left, right = height * (1 + np.array([1, -1]) * rng.normal(0, 0.04))
    corners = np.array([(0, 0), (width, 0), (width, right), (0, left)])
    if rng.random() < 0.3:
        corners += corners[:, ::-1] * rng.normal(0, 0.07, 2)
    return corners - corners.min(axis=0) + MARGIN + rng.random(2)


def project(rng: np.random.Generator, texture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The texture between blue strips, filtered in one of the ways that renderers use."""
    view = (_sample_taps if rng.random() < 0.35 else _sample_mipmaps)(rng, texture, corners)
    pale = rng.uniform(0, 130)
    for top, bottom, outwards in ((corners[0], corners[3], -MARGIN), (corners[1], corners[2], MARGIN)):
        strip = np.array([top, bottom, bottom, top]) + np.outer([0.1, 0.1, 2, 2], [outwards, 0]) - 0.5
        cv2.fillConvexPoly(view, strip.round().astype(np.int32), (pale, pale, 255))
    return view


def _sample_mipmaps(rng: np.random.Generator, texture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """A blend of two mip levels. Without anisotropic filtering, the more shrunken axis sets the blur of both."""
    levels = np.log2(FULL_SIZE / np.ptp(corners, axis=0))
    isotropy = np.clip(rng.uniform(-0.8, 2), 0, 1)
    levels += isotropy * (levels.max() - levels) + rng.normal(-0.1, 0.25)
    grid = rng.random(2) if rng.random() < 0.6 else 0.0  # some renderers first rescale the texture
    finer = np.floor(levels - grid) + grid
    share = float((levels - finer).mean())
    halving = cv2.INTER_AREA if rng.random() < 0.6 else cv2.INTER_LINEAR
    fine_size, coarse_size = (np.clip(FULL_SIZE / 2**level, 2, texture.shape[1::-1]) for level in (finer, finer + 1))
    fine = cv2.resize(texture, fine_size.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    coarse = cv2.resize(fine, coarse_size.astype(int).tolist(), interpolation=halving)
    return cv2.addWeighted(_sample(fine, corners), 1 - share, _sample(coarse, corners), share, 0)


def _sample_taps(rng: np.random.Generator, texture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Three by three taps about a pixel apart, as a shader takes them. Strokes alias between the taps."""
    spacing = (FULL_SIZE / np.ptp(corners, axis=0)).max() * rng.uniform(0.55, 1.0)
    kernels = []
    for stride in spacing / FULL_SIZE * texture.shape[1::-1]:
        offsets = np.abs(np.arange(-int(stride) - 1, int(stride) + 2))
        kernels.append(0.5 * (offsets == 0) + 0.25 * np.maximum(1 - np.abs(offsets - max(stride, 1)), 0))
    return _sample(cv2.sepFilter2D(texture, -1, kernels[0], kernels[1]), corners)


def _sample(texture: np.ndarray, corners: np.ndarray) -> np.ndarray:
    rows, columns = texture.shape[:2]
    matrix = homography(np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)]), corners)
    size = tuple(int(extent) + MARGIN for extent in corners.max(axis=0))
    return cv2.warpPerspective(texture, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def expose(rng: np.random.Generator, dice: Dice, view: np.ndarray) -> np.ndarray:
    """The view under some light and weather, with a camera's blur, noise and compression."""
    harsh = rng.random() < 0.35
    if rng.random() < (0.5 if harsh else 0.15):
        view = cv2.GaussianBlur(view, (7, 7), rng.uniform(0.3, 1.3), sigmaY=rng.uniform(0.3, 0.9))
    gain = log_uniform(rng, 0.1, 1.25) if harsh else rng.uniform(0.35, 0.9)
    cast = np.exp(rng.normal(0, 0.2 if harsh else 0.02, 3))
    fog = rng.uniform(0, 0.75) if harsh and rng.random() < 0.4 else 0.0
    colour = np.column_stack([np.diag(gain * cast * (1 - fog)), fog * gain * cast * rng.uniform(120, 330)])
    view = cv2.transform(view, colour)
    if rng.random() < 0.35:
        left = log_uniform(rng, 0.15, 1)  # the extractor takes most of a streak away, and sometimes too much
        left *= -0.3 if rng.random() < 0.15 else 1
        view = cv2.addWeighted(with_falling(dice, view, "rain"), left, view, 1 - left, 0)
    noise = log_uniform(rng, 1, 9) if harsh else rng.uniform(0.3, 3)
    grain = rng.standard_normal((*view.shape[:2], 3 if rng.random() < 0.7 else 1), np.float32)
    view = np.clip(view + noise * grain + 0.5, 0, 255).astype(np.uint8)
    if rng.random() < 0.35:
        _, jpeg = cv2.imencode(".jpg", view[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(55, 99))])
        view = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))[..., ::-1].copy()
    return view
