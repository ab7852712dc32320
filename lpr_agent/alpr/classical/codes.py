"""Texture codes: a grey image in, and for each pixel one byte in each of one or more planes out."""

import cv2
import numpy as np

from lpr_agent.errors import LprError

GREY_LEVELS = 16  # of the co-occurrence matrix
_LTP_TOLERANCE = 5
_CLOCKWISE = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))  # from the top left


def _uniform_bins() -> np.ndarray:
    """A bin for each of the 58 codes whose ring of bits changes at most twice, and one for all the rest."""
    uniform = np.array([(code ^ (code >> 1 | code << 7 & 255)).bit_count() <= 2 for code in range(256)])
    return np.where(uniform, uniform.cumsum() - 1, uniform.sum()).astype(np.uint8)


UNIFORM_BINS = _uniform_bins()


def _differences(image: np.ndarray, reach: int = 1) -> np.ndarray:
    """Each of the eight neighbours less the centre."""
    height, width = image.shape
    padded = np.pad(image.astype(np.int16), reach, "edge")
    starts = ((reach * (1 + down), reach * (1 + across)) for down, across in _CLOCKWISE)
    return np.stack([padded[top : top + height, left : left + width] for top, left in starts]) - image


def _byte(bits: np.ndarray) -> np.ndarray:
    """The first of the eight is the highest."""
    code = np.zeros(bits.shape[1:], np.uint8)
    for bit in bits:
        code += code + bit
    return code


def _above_mean(differences: np.ndarray) -> np.ndarray:
    """Eight times how far each difference's size exceeds the mean size."""
    sizes = np.abs(differences)
    return 8 * sizes - sizes.sum(axis=0, dtype=np.int16)


def lbp(grey: np.ndarray) -> np.ndarray:
    """Local binary patterns of 8 points at a radius of 2."""
    try:
        from skimage.feature import local_binary_pattern  # slow to import, and only this descriptor needs it
    except ImportError:
        raise LprError("LBP needs scikit-image: pip install 'lpr_agent[study]'") from None
    return local_binary_pattern(grey, 8, 2).astype(np.uint8)[None]


def mb_lbp(grey: np.ndarray) -> np.ndarray:
    """Multi-block LBP, on the sums of 3 x 3 blocks. scikit-image's gives the same, but one pixel a call."""
    return _byte(_differences(cv2.boxFilter(grey, cv2.CV_16S, (3, 3), normalize=False), reach=3) >= 0)[None]


def clbp(grey: np.ndarray) -> np.ndarray:
    """Compound LBP: a sign bit and a size bit for each neighbour, in a byte for the sides and one for the corners."""
    differences = _differences(grey)
    pairs = np.stack([differences >= 0, _above_mean(differences) > 0], axis=1)
    return np.stack([_byte(pairs[first::2].reshape(8, *grey.shape)) for first in (1, 0)])


def ltp(grey: np.ndarray) -> np.ndarray:
    """Local ternary patterns: the neighbours that are clearly brighter, and those that are clearly darker."""
    differences = _differences(grey)
    return np.stack([_byte(differences >= _LTP_TOLERANCE), _byte(differences <= -_LTP_TOLERANCE)])


def lgp(grey: np.ndarray) -> np.ndarray:
    """Local gradient patterns: the neighbours that differ from the centre by the mean or more."""
    return _byte(_above_mean(_differences(grey)) >= 0)[None]


def level_pairs(grey: np.ndarray) -> np.ndarray:
    """Each pixel's place in the co-occurrence matrix: paired with the pixel to its right, and with the one below."""
    levels = np.pad(grey // (256 // GREY_LEVELS), (0, 1), "edge")
    return GREY_LEVELS * levels[:-1, :-1] + np.stack([levels[:-1, 1:], levels[1:, :-1]])
