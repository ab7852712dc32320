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
_LATE_S, _STEADY_FRAMES = 0.25, 10
_BUFFERS = 8  # a stuck driver may go round its ring of old frames
_LEAST_CONTRAST, _BLACK = 8, 20  # grey levels between parts of the image, with the noise averaged away


@dataclass(frozen=True)
class StampSettings(Settings):
    max_age: float = parameter(
        1.0, "A frame, or an answer to one, that is older than this when it arrives is not driven by, s", 0.05, 10.0
    )

    def fault(self, stamp: float, now: float) -> str:
        return "too old" if now - stamp > self.max_age else "in the future" if stamp - now > _AHEAD_S else ""


@dataclass(frozen=True)
class FrameSettings(StampSettings):
    silence: float = parameter(
        0.25, "With no new frame for this long, the camera is called silent or frozen, s", 0.05, 60.0
    )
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
        self._renewed = -math.inf
        self._delays: deque[float] = deque(maxlen=_STEADY_FRAMES)

    @property
    def warning(self) -> str:
        late = len(self._delays) == _STEADY_FRAMES and min(self._delays) > _LATE_S
        return f"the camera's stamps are steadily over {_LATE_S} s late: check its buffers and its clock" * late

    def check(self, rgb: np.ndarray, stamp: float, now: float) -> bool:
        """Whether the frame is new. Raises LprError for a fault, in words that are the same from frame to frame."""
        if stamp == self._stamp:
            return self._pass_over_repeat("stamp", now)
        if fault := self._settings.fault(stamp, now):
            raise LprError(f"the camera's stamps are {fault}: it is frozen or late, or goes by another clock")
        self._delays.append(now - stamp)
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
            return self._pass_over_repeat("image", now)
        self._digests.append(digest)
        self._renewed = now
        return True

    def _pass_over_repeat(self, what: str, now: float) -> bool:
        """Working cameras repeat a frame now and then."""
        if now - self._renewed > self._settings.silence:
            raise LprError(f"the camera is frozen: its {what} repeats")
        return False
