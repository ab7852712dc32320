"""RGB arrays as the bytes of an image file."""

import cv2
import numpy as np


def encode(rgb: np.ndarray, extension: str, *options: int) -> bytes:
    """`options` are OpenCV's IMWRITE flags, each followed by its value."""
    return cv2.imencode(extension, cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), options)[1].tobytes()
