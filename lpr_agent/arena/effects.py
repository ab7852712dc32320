"""What a real camera adds to a rendered frame. Each effect depends on the seed and the frame's stamp alone."""

import math

import cv2
import numpy as np

from lpr_agent.arena.conditions import CONDITIONS
from lpr_agent.arena.rain import Rain
from lpr_agent.arena.robot import ROBOTS, rendered_lens
from lpr_agent.arena.seeds import Stream, generator
from lpr_agent.arena.settings import EffectsSettings

_SPARE = 1_000_000
# BT.601 with its limited range, as USB cameras give it. OpenCV 4.6 converts only the other way.
_TO_YUV = np.array([[0.257, 0.504, 0.098, 16], [-0.148, -0.291, 0.439, 128], [0.439, -0.368, -0.071, 128]])


class CameraEffects:
    def __init__(self, settings: EffectsSettings) -> None:
        self._settings = settings
        self._brighter = self._darker = np.empty(0, np.uint8)
        self._conditions = CONDITIONS[settings.conditions]
        self._rain: Rain | None = None
        self._bend: tuple[np.ndarray, np.ndarray] | None = None

    def apply(self, rgb: np.ndarray, stamp: float) -> np.ndarray | None:
        """The frame with noise, or None if it is lost."""
        rng = generator(self._settings.seed, Stream.CAMERA, 1 + round(stamp * 1000))
        if rng.random() < self._settings.drop_share:
            return None
        rgb = self._through_lens(rgb)
        if self._conditions.rain:
            self._rain = self._rain or Rain(self._settings.seed, *rgb.shape[1::-1])
            rgb = self._rain.fall(rgb, stamp, rng)
        if len(self._brighter) != rgb.size + _SPARE:
            self._draw_noise(rgb.size + _SPARE)
        # Drawing fresh noise would cost as much as rendering, so each frame takes another window of one long draw.
        window = slice(start := rng.integers(_SPARE), start + rgb.size)
        noisy = cv2.add(rgb, self._brighter[window].reshape(rgb.shape))
        return cv2.subtract(noisy, self._darker[window].reshape(rgb.shape), dst=noisy)

    def _through_lens(self, rgb: np.ndarray) -> np.ndarray:
        if (lens := ROBOTS[self._settings.robot].lens) is None:
            return rgb
        if self._bend is None:
            rendered = rendered_lens(self._settings.robot).scaled(*rgb.shape[1::-1])
            places = rendered.pixels(*lens.rays(*np.meshgrid(*map(np.arange, lens.size))))
            self._bend = cv2.convertMaps(np.dstack(places).astype(np.float32), None, cv2.CV_16SC2)  # type: ignore[call-overload]
        return cv2.remap(rgb, self._bend[0], self._bend[1], cv2.INTER_LINEAR)

    def _draw_noise(self, count: int) -> None:
        noise = generator(self._settings.seed, Stream.CAMERA).standard_normal(count, np.float32)
        levels = np.rint(noise * (255 * math.hypot(self._settings.noise, self._conditions.noise)))
        self._brighter, self._darker = (np.clip(sign * levels, 0, 255).astype(np.uint8) for sign in (1, -1))


def under_clouds(rgb: np.ndarray, seed: int, stamp: float) -> np.ndarray:
    """The side camera's light drifts in strength and tint, so that no round sees a vehicle as the last one did."""
    rng = generator(seed, Stream.CLOUDS)
    strength, warmth = np.sin(math.tau * (stamp / rng.uniform(23, 61, 2) + rng.random(2)))
    gains = (1 + 0.25 * strength) * (1 + 0.08 * warmth * np.array([1, 0, -1]))
    return cv2.transform(rgb, np.diag(gains))


def packed(rgb: np.ndarray, encoding: str, padding: int) -> np.ndarray:
    """The rows of bytes of an image message."""
    if encoding == "yuv422_yuy2":
        yuv = cv2.transform(rgb, _TO_YUV)
        colour = cv2.resize(yuv, None, fx=0.5, fy=1, interpolation=cv2.INTER_AREA)[..., 1:]
        rgb = np.dstack([yuv[..., 0], colour.reshape(rgb.shape[:2])])
    rows = rgb.reshape(len(rgb), -1)
    return np.pad(rows, ((0, 0), (0, padding))) if padding else rows
