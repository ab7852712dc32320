"""Perspective warps between a frame and a rectified panel.

Corners are clockwise from the top left, in coordinates where pixel (0, 0) spans 0 to 1.
"""

import cv2
import numpy as np

from lpr_agent.panels import layout

PANEL_CORNERS = np.array(layout.PANEL_CORNERS, np.float32)


def homography(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The matrix for OpenCV's warps, which put whole numbers at pixel centres."""
    return cv2.getPerspectiveTransform(source.astype(np.float32) - 0.5, target.astype(np.float32) - 0.5)


def to_frame(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Where points of the rectified panel lie in the frame."""
    matrix = cv2.getPerspectiveTransform(PANEL_CORNERS, corners.astype(np.float32))
    return cv2.perspectiveTransform(points.astype(np.float32)[None], matrix)[0]


def rectify(rgb: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The quadrilateral seen head on, at the panel's fixed size."""
    width, height = np.ptp(corners, axis=0)
    # Interpolation alone would skip the thin strokes of a large panel, so warp it larger and average.
    scale = int(np.clip(max(width / layout.PANEL_WIDTH, height / layout.PANEL_HEIGHT) + 0.25, 1, 8))
    size = (layout.PANEL_WIDTH, layout.PANEL_HEIGHT)
    matrix = homography(corners, PANEL_CORNERS * scale)
    large = cv2.warpPerspective(rgb, matrix, (size[0] * scale, size[1] * scale), borderMode=cv2.BORDER_REPLICATE)
    return large if scale == 1 else cv2.resize(large, size, interpolation=cv2.INTER_AREA)
