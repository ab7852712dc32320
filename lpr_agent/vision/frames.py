"""Tells whether a camera's frame is fit to drive by."""

import math
import zlib
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.errors import LprError
from lpr_agent.settings import Settings, parameter

_SMALLEST = (64, 48)
_AHEAD_S = 0.5  # a clock that comes by topic lags the stamps a little
_BUFFERS = 8  # a stuck driver may go round its ring of old frames
_LEAST_CONTRAST, _BLACK = 8, 20  # grey levels between parts of the image, with the noise averaged away


@dataclass(frozen=True)
class FrameSettings(Settings):
    max_age: float = parameter(1.0, "A frame that is older than this when it arrives is not driven by, s", 0.05, 10.0)
    silence: float = parameter(0.25, "With no frame for this long, diagnostics call the camera silent, s", 0.05, 60.0)
    noise_free: bool = parameter(False, "Whether a working camera can repeat a frame exactly, as a simulated one can")


def check_large_enough(rgb: np.ndarray) -> None:
    if rgb.shape[1] < _SMALLEST[0] or rgb.shape[0] < _SMALLEST[1]:
        raise LprError(f"the image is smaller than {_SMALLEST[0]} x {_SMALLEST[1]}")


class FrameGuard:
    def __init__(self, settings: FrameSettings) -> None:
        self._settings = settings
        self._stamp = self._reached = -math.inf
        self._shapes: deque[tuple[int, ...]] = deque(maxlen=2)
        self._digests: deque[int] = deque(maxlen=_BUFFERS)

    def check(self, rgb: np.ndarray, stamp: float, now: float) -> None:
        """Raises LprError with what is wrong. Its text holds nothing that changes from frame to frame."""
        if stamp == self._stamp:
            raise LprError("the camera is frozen: its stamp repeats")
        if not -_AHEAD_S <= now - stamp <= self._settings.max_age:
            side = "too old" if now > stamp else "in the future"
            raise LprError(f"the camera's stamps are {side}: it is frozen or late, or goes by another clock")
        if stamp < self._reached:
            raise LprError("a frame came out of order")
        self._stamp, self._reached = stamp, min(stamp, now)  # one early stamp must not put the next ones out of order
        check_large_enough(rgb)
        is_usual = not self._shapes or rgb.shape in self._shapes
        self._shapes.append(rgb.shape)
        if not is_usual:
            raise LprError("the image changed its size")
        samples = cv2.resize(rgb, (128, 72), interpolation=cv2.INTER_NEAREST)
        parts = cv2.resize(samples, (16, 9), interpolation=cv2.INTER_AREA).reshape(-1, 3)
        if np.ptp(parts, axis=0).max() < _LEAST_CONTRAST:
            raise LprError(f"the camera sees nothing: the image is {'black' if parts.max() < _BLACK else 'blank'}")
        digest = zlib.crc32(samples.data)
        if digest in self._digests and not self._settings.noise_free:
            raise LprError("the camera is frozen: its image repeats")
        self._digests.append(digest)
