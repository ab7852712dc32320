"""Copies of images and videos with the plates marked, and each passage's best crop."""

import contextlib
import errno
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from lpr_agent.detection.geometry import corners_of
from lpr_agent.notices import warn
from lpr_agent.reading.outputs import Record

_READ, _UNREAD = (40, 220, 80), (255, 170, 0)


def annotated(image: np.ndarray, record: Record) -> np.ndarray:
    marked = image.copy()
    pen = max(round(max(image.shape) / 700), 1)
    for plate in (*record["plates"], *record.get("unread", [])):
        corners = np.array(plate.get("corners", corners_of(tuple(plate["box"])))).round().astype(np.int32)
        cv2.polylines(marked, [corners], True, _READ if "text" in plate else _UNREAD, pen, cv2.LINE_AA)
        if "text" in plate:
            caption = f"{plate['text']} {plate['confidence']:.0%}"
            (width, height), _ = cv2.getTextSize(caption, cv2.FONT_HERSHEY_SIMPLEX, 0.45 * pen, pen)
            left = max(min(plate["box"][0], image.shape[1] - width - 4 * pen), 0)
            bottom = max(plate["box"][1] - 2 * pen, height + 6 * pen)
            cv2.rectangle(marked, (left, bottom - height - 6 * pen), (left + width + 4 * pen, bottom), _READ, -1)
            origin = (left + 2 * pen, bottom - 3 * pen)
            cv2.putText(marked, caption, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.45 * pen, (0, 0, 0), pen, cv2.LINE_AA)
    return marked


class Copies:
    """A folder of outputs, in which nothing is ever replaced. A copy that fails costs no read."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.failed = folder, False
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):  # these are reported with each copy
                raise

    def new_file(self, name: str, tail: str, suffix: str) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        stem = re.sub(r"[^\w.-]+", "_", Path(name).stem)[:50].lstrip(".") + tail
        for count in itertools.count(1):
            path = self._folder / (f"{stem}{suffix}" if count == 1 else f"{stem}-{count}{suffix}")
            with contextlib.suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
        return path

    def save(self, image: np.ndarray, name: str, tail: str = "") -> str | None:
        """The copy's path, if it could be written."""
        with self.attempt(name):
            Image.fromarray(image).save(jpeg := io.BytesIO(), "JPEG", quality=92)  # Pillow overlooks a short write
            path = self.new_file(name, tail, ".jpg")
            try:
                path.write_bytes(jpeg.getvalue())
            except OSError:
                path.unlink()
                raise
            return str(path)
        return None

    @contextlib.contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Turns a failure to write into a warning, and sets `failed`."""
        try:
            yield
        except OSError as error:
            self.failed = True
            warn(f"{name}: no copy was saved in {self._folder}: {error.strerror or error}")
