"""Image files in, upright 8-bit RGB arrays out."""

import contextlib
import functools
import io
import itertools
import os
import re
import warnings
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from lpr_agent.errors import LprError
from lpr_agent.notices import warn

MAX_PIXELS = 120_000_000
_TOO_LARGE = f"the image is larger than the limit of {MAX_PIXELS // 1_000_000} megapixels"
_UNKNOWN = "not an image or a video of any known format"
_HEIF_SUFFIXES = (".heic", ".heif", ".hif")
# Pillow knows these by sight, but cannot decode them, or would hand them to Ghostscript to run.
_NOT_DECODED = ("BUFR", "EPS", "GRIB", "HDF5", "MPEG", "WMF")
_ONE_PICTURE = ("MPO", "PSD")  # their other frames are previews, depth maps and layers
_TIFF_SUBFILE_TYPE, _TIFF_PREVIEW_OR_MASK = 254, 0b101
_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"


def load_image(path: Path) -> np.ndarray:
    """The picture as a viewer shows it, or the page that `page_path` names. The caller adds the name to an error."""
    paged = re.fullmatch(r"(.+)#page=([1-9]\d{0,8})", path.name)
    if paged and not os.path.lexists(path):
        with _as_errors(), _open_file(path.with_name(paged[1])) as image:
            image.seek(int(paged[2]) - 1)
            return _as_rgb(image)
    with contextlib.closing(load_pages(path)) as pages:
        return next(pages)[1]


def load_named_image(path: Path) -> np.ndarray:
    """With the file's name in any error."""
    try:
        return load_image(path)
    except LprError as error:
        raise LprError(f"{path}: {error}") from None


def load_pages(path: Path) -> Generator[tuple[int | None, np.ndarray], None, None]:
    """Each picture in the file, with its page number if the file has several."""
    with _as_errors():
        try:
            image = _open_file(path)
        except UnidentifiedImageError:
            yield None, _decoded_by_ffmpeg(path)
            return
        with image:
            for page in _pages(image):
                yield page, _as_rgb(image)


def page_paths(path: Path) -> list[Path]:
    """What to give `load_image` for each picture in the file. It is left to that to report a bad file."""
    with contextlib.suppress(LprError), _as_errors(), _open_file(path) as image:
        return [page_path(path, page) for page in _pages(image)]
    return [path]


def page_path(path: Path, page: int | None) -> Path:
    return path.with_name(f"{path.name}#page={page}") if page and page > 1 else path


def is_image(path: Path) -> bool:
    """Whether Pillow knows the file's header."""
    with contextlib.suppress(LprError), _as_errors(), _open_file(path):
        return True
    return False


def decode_image(source: BinaryIO) -> np.ndarray:
    with _as_errors(), _open(source) as image:
        return _as_rgb(image)


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise LprError(_TOO_LARGE)


def check_rgb(image: np.ndarray) -> None:
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or image.size == 0:
        raise LprError(f"an image must be RGB with 8 bits a channel, not {image.dtype} of shape {image.shape}")


@contextlib.contextmanager
def _as_errors() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError:
        raise LprError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise LprError(_UNKNOWN) from None
    except LprError:
        raise
    except Exception as error:  # each of Pillow's decoders has its own errors for a damaged file
        cause = getattr(error, "strerror", None) or f"the image is damaged or cut off: {error}"
        raise LprError(cause.strip()) from None


@functools.cache
def _reads_heif() -> bool:
    try:
        import pi_heif
    except ImportError:  # rosdep has no key for it
        return False
    pi_heif.register_heif_opener()
    return True


def _open_file(path: Path) -> Image.Image:
    if os.path.isfile(path) and not path.stat().st_size:  # noqa: PTH113 - Path.is_file raises for some names
        raise LprError("not an image: the file is empty")
    if not _reads_heif() and path.suffix.lower() in _HEIF_SUFFIXES:
        raise LprError("HEIC needs the pi-heif library: pip install pi-heif")
    return _open(path)


def _open(source: Path | BinaryIO) -> Image.Image:
    with warnings.catch_warnings(action="ignore"):
        image = Image.open(source)
    if image.format in _NOT_DECODED:
        image.close()
        raise UnidentifiedImageError
    return image


def _decoded_by_ffmpeg(path: Path) -> np.ndarray:
    """It knows formats that Pillow does not, such as OpenEXR, and AVIF before Pillow 11.3."""
    from lpr_agent import ffmpeg

    if not path.is_file() or (image := ffmpeg.load_still(path, MAX_PIXELS)) is None:
        raise LprError(_UNKNOWN)
    return image


def _pages(image: Image.Image) -> Iterator[int | None]:
    """Turns the image to each of its pictures. A later page's damage shows only when that page is reached."""
    several, found = image.format not in _ONE_PICTURE and getattr(image, "is_animated", False), False
    for index in itertools.count() if several else [image.tell()]:
        try:
            with warnings.catch_warnings(action="ignore"):
                image.seek(index)
        except EOFError:
            break
        except Exception:
            if index != 1:  # a file of one page may end in a stray pointer
                raise
            warn(f"{getattr(image, 'filename', '')}: passed over all after the first page, as damaged")
            break
        if not getattr(image, "tag_v2", {}).get(_TIFF_SUBFILE_TYPE, 0) & _TIFF_PREVIEW_OR_MASK:
            found = True
            yield index + 1 if several else None
    if not found:
        raise LprError("only a small preview can be read, as in a camera's raw file: export it as JPEG")


def _as_rgb(image: Image.Image) -> np.ndarray:
    check_size(image.width, image.height)
    with warnings.catch_warnings(action="ignore"):
        image = _loaded(image)
        image = ImageOps.exif_transpose(image) or image
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to 255 instead of scaling it
            image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.array(image.convert("RGB"))


def _loaded(image: Image.Image) -> Image.Image:
    """A JPEG may lack its last bytes, so long as its data reach the last row of its last scan."""
    try:
        image.load()
    except OSError:
        if image.format not in ("JPEG", "MPO") or not (file := getattr(image, "fp", None)):
            raise
        file.seek(0)
        data = file.read()
        scan = data[data.rfind(_JPEG_SCAN) + 2 :]
        header = scan[: int.from_bytes(scan[:2])]
        is_last = header.endswith((b"\x3f\x00", b"\x3f\x10"))  # it brings the last bit of the last coefficient
        image = Image.open(io.BytesIO(data + _JPEG_END))
        if not is_last or np.isin(np.asarray(image)[-1], (127, 128)).all():  # the decoder fills in with grey
            raise
    return image
