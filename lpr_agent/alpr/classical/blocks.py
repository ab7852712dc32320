"""What describes each block of an image: rows x columns x values, with a block at every cell.

The image's sides are whole cells.
"""

import cv2
import numpy as np

from lpr_agent.alpr.classical import codes

CELL = 8
BLOCK = 2 * CELL
WINDOW = (64, 32)  # width and height


def hog(grey: np.ndarray) -> np.ndarray:
    """Dalal and Triggs: 9 orientations in each of 2 x 2 cells, normalised by L2-Hys."""
    height, width = grey.shape
    whole = cv2.HOGDescriptor((width, height), (BLOCK, BLOCK), (CELL, CELL), (CELL, CELL), 9)
    return np.reshape(whole.compute(grey), (width // CELL - 1, height // CELL - 1, -1)).transpose(1, 0, 2)


def _counts(planes: np.ndarray, bins: int) -> np.ndarray:
    """Rows x columns x planes x bins."""
    count, height, width = planes.shape
    cells = np.zeros((height // CELL, width // CELL, count, bins), np.uint16)
    first_bin = np.arange(0, cells.size, bins).reshape(cells.shape[:3]).transpose(2, 0, 1)
    places = planes.reshape(count, -1, CELL, width // CELL, CELL) + first_bin[:, :, None, :, None]
    np.add.at(cells.ravel(), places.ravel(), np.uint16(1))
    pairs = cells[:-1] + cells[1:]
    return pairs[:, :-1] + pairs[:, 1:]


def histograms(planes: np.ndarray, bins: int = 256) -> np.ndarray:
    """The root of each code's share of the block, which suits Euclidean distances and linear classifiers."""
    roots = np.sqrt(_counts(planes, bins), dtype=np.float32)
    roots /= BLOCK
    return roots.reshape(*roots.shape[:2], -1)


def uniform_histograms(planes: np.ndarray) -> np.ndarray:
    return histograms(codes.UNIFORM_BINS[planes], 59)


def glcm(planes: np.ndarray) -> np.ndarray:
    """Contrast, dissimilarity, homogeneity, energy and correlation of each plane of level pairs.

    scikit-image's gives the same, but one block a call.
    """
    counts = _counts(planes, codes.GREY_LEVELS**2)
    shares = counts.reshape(-1, counts.shape[-1]) / np.float32(BLOCK**2)
    i, j = np.divmod(np.arange(shares.shape[1], dtype=np.float32), codes.GREY_LEVELS)
    weights = np.stack([(i - j) ** 2, abs(i - j), 1 / (1 + (i - j) ** 2), i, j, i * i, j * j, i * j])
    *means, mean_i, mean_j, mean_ii, mean_jj, mean_ij = weights @ shares.T
    energy = np.sqrt(np.einsum("bp,bp->b", shares, shares))
    spread = np.sqrt(((mean_ii - mean_i**2) * (mean_jj - mean_j**2)).clip(0))
    correlation = np.divide(mean_ij - mean_i * mean_j, spread, out=np.ones_like(spread), where=spread > 0)
    return np.stack([*means, energy, correlation], axis=1).reshape(*counts.shape[:2], -1)
