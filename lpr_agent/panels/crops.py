"""Cuts a rectified panel into the network's inputs. Training and reading both go through here."""

import cv2
import numpy as np

from lpr_agent.panels import layout

CROP_HEIGHT, CROP_WIDTH = 16, 24
ALPHABET = layout.LETTERS + layout.DIGITS
UNREADABLE = len(ALPHABET)  # the last class: hidden, cut off, off centre or no character at all

# A crop is half as wide again as the pitch, which forgives corners that are a few pixels off.
PLATE_ROWS = slice(92, 92 + CROP_HEIGHT)
SLOT_COLUMNS = [slice(4 + 16 * slot, 4 + 16 * slot + CROP_WIDTH) for slot in range(5)]
BAY_AREA = (slice(48, 48 + 2 * CROP_HEIGHT), slice(48, 48 + 2 * CROP_WIDTH))


def text_crops(panel: np.ndarray) -> list[np.ndarray]:
    return [panel[PLATE_ROWS, SLOT_COLUMNS[slot]] for slot in layout.TEXT_SLOTS]


def bay_crop(panel: np.ndarray) -> np.ndarray:
    return cv2.resize(panel[BAY_AREA], (CROP_WIDTH, CROP_HEIGHT), interpolation=cv2.INTER_AREA)


def standardise(crops: np.ndarray) -> np.ndarray:
    """A batch of crops as floats, rid of their brightness, colour cast and contrast."""
    planes = np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32)  # reductions are faster by plane
    planes -= planes.mean(axis=(2, 3), keepdims=True)
    planes /= np.sqrt(np.square(planes).mean(axis=(1, 2, 3), keepdims=True)) + 0.5
    return np.ascontiguousarray(planes.transpose(0, 2, 3, 1))
