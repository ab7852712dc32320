"""Copies of images and videos with the plates marked, and each passage's best crop."""

import contextlib
import itertools
import re
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from lpr_agent.detection.geometry import corners_of
from lpr_agent.errors import LprError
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
    """A folder of outputs, in which nothing is ever replaced."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder

    def new_file(self, name: str, tail: str, suffix: str) -> Path:
        stem = re.sub(r"[^\w.-]+", "_", Path(name).stem)[:50].lstrip(".") + tail
        for count in itertools.count(1):
            path = self._folder / (f"{stem}{suffix}" if count == 1 else f"{stem}-{count}{suffix}")
            with contextlib.suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
        return path

    def save(self, image: np.ndarray, name: str, tail: str = "") -> str:
        path = self.new_file(name, tail, ".jpg")
        Image.fromarray(image).save(path, quality=92)
        return str(path)


class Film:
    """An MP4 file, begun at its first frame."""

    def __init__(self, copies: Copies, name: str, rate: float) -> None:
        self._copies, self._name, self._rate = copies, name, rate
        self._writer: cv2.VideoWriter | None = None

    def add(self, image: np.ndarray) -> None:
        if self._writer is None:
            path = self._copies.new_file(self._name, "", ".mp4")
            self._writer = cv2.VideoWriter(
                str(path.resolve()), cv2.VideoWriter.fourcc(*"mp4v"), self._rate, image.shape[1::-1]
            )
            if not self._writer.isOpened():
                raise LprError(f"cannot write the video {path}")
        self._writer.write(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))

    def close(self) -> None:
        if self._writer is not None:
            self._writer.release()
