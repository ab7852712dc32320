"""Quadrilaterals: 4 x 2 arrays, clockwise from the top left, with pixel edges at whole numbers."""

import cv2
import numpy as np

Box = tuple[float, float, float, float]  # x, y, width, height

_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


def corners_of(box: Box) -> np.ndarray:
    return (_UNIT_SQUARE * box[2:] + box[:2]).astype(np.float32)


def whole(image: np.ndarray) -> Box:
    return 0, 0, image.shape[1], image.shape[0]


def outline_of(image: np.ndarray) -> np.ndarray:
    return corners_of(whole(image))


def box_of(corners: np.ndarray) -> Box:
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left, top, right - left, bottom - top


def centre_of(box: Box) -> np.ndarray:
    return np.array([box[0] + box[2] / 2, box[1] + box[3] / 2])


def size_of(corners: np.ndarray) -> tuple[float, float]:
    """Width and height along its own edges."""
    top, right, bottom, left = np.hypot(*(corners[[1, 2, 3, 0]] - corners).T).tolist()
    return (top + bottom) / 2, (left + right) / 2


def _shared_area(a: Box, b: Box) -> float:
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return max(width, 0.0) * max(height, 0.0)


def iou(a: Box, b: Box) -> float:
    shared = _shared_area(a, b)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared) if shared else 0.0


def containment(a: Box, b: Box) -> float:
    """The share of the smaller box that lies in the larger."""
    shared = _shared_area(a, b)
    return shared / min(a[2] * a[3], b[2] * b[3]) if shared else 0.0


def grown(corners: np.ndarray, across: float, down: float) -> np.ndarray:
    """The quadrilateral with each side moved out by a share of its width (across) or height (down)."""
    wider = corners + across * (corners - corners[[1, 0, 3, 2]])
    return wider + down * (wider - wider[[3, 2, 1, 0]])


def homography(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The matrix for OpenCV's warps, which put pixel centres at whole numbers."""
    return cv2.getPerspectiveTransform((source - 0.5).astype(np.float32), (target - 0.5).astype(np.float32))


def cut_out(image: np.ndarray, box: Box) -> np.ndarray:
    """A view of the part of the box that lies in the image, and at least a pixel."""
    height, width = image.shape[:2]
    left, top = min(max(round(box[0]), 0), width - 1), min(max(round(box[1]), 0), height - 1)
    return image[top : max(round(box[1] + box[3]), top + 1), left : max(round(box[0] + box[2]), left + 1)]


def shrunk(array: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """By halves, which skips no pixels and is far quicker than an area filter."""
    while array.shape[1] > 2 * size[0] + 2 and array.shape[0] > 2 * size[1] + 2:
        array = cv2.resize(array, (array.shape[1] // 2, array.shape[0] // 2))
    return array if array.shape[1::-1] == size else cv2.resize(array, size)


def rectify(image: np.ndarray, corners: np.ndarray, size: tuple[int, int], smooth: bool = True) -> np.ndarray:
    """The quadrilateral as an upright picture of the given width and height."""
    height, width = image.shape[:2]
    left, top = np.clip(corners.min(axis=0) - 3, 0, (width - 1, height - 1)).astype(int)
    right, bottom = np.clip(corners.max(axis=0) + 4, (left + 1, top + 1), (width, height)).astype(int)
    patch, corners = image[top:bottom, left:right], corners - (left, top)
    shrink = np.minimum(np.divide(size, np.maximum(size_of(corners), 1.0)), 1.0)
    if shrink.min() < 0.7:  # a warp alone would skip pixels, and thin strokes with them
        before = np.array(patch.shape[1::-1])
        after = np.maximum(before * shrink, 1).astype(int)
        patch, corners = cv2.resize(patch, after.tolist(), interpolation=cv2.INTER_AREA), corners * after / before
    matrix = homography(corners, corners_of((0, 0, *size)))
    flags = cv2.INTER_CUBIC if smooth else cv2.INTER_LINEAR
    return cv2.warpPerspective(patch, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
