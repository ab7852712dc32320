"""Image files in, upright 8-bit RGB arrays out."""

import os
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from lpr_agent.errors import LprError

MAX_PIXELS = 120_000_000
_TOO_LARGE = f"the image is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels"
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM")
SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".ppm", ".pgm"})


def load_image(path: Path) -> np.ndarray:
    """The picture as a viewer shows it. The error's text leaves the file's name to the caller."""
    if os.path.isfile(path) and not path.stat().st_size:  # noqa: PTH113 - Path.is_file raises for some names
        raise LprError("not an image: the file is empty")
    return decode_image(path)


def load_named_image(path: Path) -> np.ndarray:
    """With the file's name in any error."""
    try:
        return load_image(path)
    except LprError as error:
        raise LprError(f"{path}: {error}") from None


def decode_image(source: Path | BinaryIO) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(source, formats=FORMATS) as image:
            check_size(image.width, image.height)
            return _as_rgb(ImageOps.exif_transpose(image) or image)
    except Image.DecompressionBombError:
        raise LprError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise LprError(f"not an image: expected one of {', '.join(FORMATS)}") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:  # Pillow raises all of these for a damaged file
        raise LprError(getattr(error, "strerror", None) or f"the image is damaged or cut off: {error}") from None


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise LprError(_TOO_LARGE)


def check_rgb(image: np.ndarray) -> None:
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or image.size == 0:
        raise LprError(f"an image must be RGB with 8 bits a channel, not {image.dtype} of shape {image.shape}")


def _as_rgb(image: Image.Image) -> np.ndarray:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to 255 instead of scaling it
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("RGB"))
