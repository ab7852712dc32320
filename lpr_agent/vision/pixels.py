"""The bytes of ROS's image messages as RGB arrays, with no need of ROS."""

import io
from typing import Any

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.images import check_size, decode_image

# Each encoding's type, channels and conversion. cv_bridge knows no packed YUV, and its ROS 1 port no padded rows.
# ROS names a Bayer pattern by its first row, and OpenCV by its second.
_ENCODINGS = {
    "rgb8": ("u1", 3, None),
    "bgr8": ("u1", 3, cv2.COLOR_BGR2RGB),
    "rgba8": ("u1", 4, cv2.COLOR_RGBA2RGB),
    "bgra8": ("u1", 4, cv2.COLOR_BGRA2RGB),
    "mono8": ("u1", 1, cv2.COLOR_GRAY2RGB),
    "mono16": ("u2", 1, cv2.COLOR_GRAY2RGB),
    "rgb16": ("u2", 3, None),
    "bgr16": ("u2", 3, cv2.COLOR_BGR2RGB),
    **dict.fromkeys(("yuv422", "uyvy"), ("u1", 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), ("u1", 2, cv2.COLOR_YUV2RGB_YUY2)),
    "nv12": ("u1", 1, cv2.COLOR_YUV2RGB_NV12),
    "nv21": ("u1", 1, cv2.COLOR_YUV2RGB_NV21),
    **{
        f"bayer_{pattern}{8 * size}": (f"u{size}", 1, getattr(cv2, f"COLOR_Bayer{theirs}2RGB"))
        for pattern, theirs in {"rggb": "BG", "bggr": "RG", "gbrg": "GR", "grbg": "GB"}.items()
        for size in (1, 2)
    },
}


def from_image(message: Any) -> np.ndarray:
    """From anything with the fields of a sensor_msgs/Image."""
    what = f"a {message.width} x {message.height} {message.encoding} image"
    if message.encoding not in _ENCODINGS:
        raise LprError(f"cannot use {what}: the encoding is unknown")
    check_size(message.width, message.height)
    kind, channels, conversion = _ENCODINGS[message.encoding]
    dtype = np.dtype(f"{'>' if message.is_bigendian else '<'}{kind}")
    rows = message.height * 3 // 2 if message.encoding.startswith("nv") else message.height  # a plane of colour follows
    size, pixel = len(message.data), channels * dtype.itemsize
    # Drivers disagree on the step of a planar image, but the size of its data settles it.
    step = size // rows if rows > message.height else message.step
    if not size or step < message.width * pixel or size != rows * step:
        raise LprError(f"cannot use {what}: {size} bytes in rows of {message.step} do not make one")
    pixels: np.ndarray = np.ndarray(
        (rows, message.width, channels), dtype, message.data, 0, (step, pixel, dtype.itemsize)
    )
    pixels = np.ascontiguousarray(pixels if dtype.itemsize == 1 else pixels >> 8, np.uint8)
    try:
        return pixels if conversion is None else cv2.cvtColor(pixels, conversion)
    except cv2.error:
        raise LprError(f"cannot use {what}: that encoding has no such size") from None


def from_compressed(message: Any) -> np.ndarray:
    """From anything with the fields of a sensor_msgs/CompressedImage."""
    return decode_image(io.BytesIO(message.data))
