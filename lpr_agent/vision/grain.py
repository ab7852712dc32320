"""A frame's fine faults, sensor noise and streaks of rain: how much there is of each, and the filters for them."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

_ROWS = 12
_SLANTS = np.arange(-0.42, 0.43, 0.06).round(2).tolist()  # pixels across for each pixel down
_CLEAN = 2.5  # noise, in grey levels
_STREAK_WIDTH = 1 / 256  # of the frame's width
_STREAKY = 0.025  # share of the pixels


@dataclass(frozen=True)
class Grain:
    noise: float  # standard deviation of a pixel, in grey levels
    streak_px: int  # how wide a streak can be, or 0 if there are none

    @classmethod
    def of(cls, rgb: np.ndarray) -> "Grain":
        """Measured on the near ground, which has no fine detail of its own."""
        rows = rgb[np.linspace(0.75 * len(rgb), len(rgb) - 1, _ROWS).astype(int)]
        rows = cv2.transform(rows.astype(np.float32), np.ones((1, 3)))
        noise = float(np.median(np.abs(rows[:, 1::4] - rows[:, :-1:4]))) / 1.65  # of a difference between sums of three
        width = 2 * max(round(rgb.shape[1] * _STREAK_WIDTH / 2), 1) + 1
        bright = cv2.morphologyEx(rows, cv2.MORPH_TOPHAT, np.ones((1, width), np.uint8)) / 3
        return cls(noise, width if np.mean(bright > 10 + 3 * noise) > _STREAKY else 0)

    @property
    def rough(self) -> bool:
        return self.noise > _CLEAN or self.streak_px > 0

    def unstreaked(self, rgb: np.ndarray) -> np.ndarray:
        """Slower than `without_streaks`, but it keeps fine print by taking only what is also long and straight."""
        if not self.streak_px:
            return rgb
        darkest = cv2.min(cv2.extractChannel(rgb, 0), cv2.extractChannel(rgb, 1))
        ridges = cv2.morphologyEx(darkest, cv2.MORPH_TOPHAT, np.ones((1, self.streak_px + 2), np.uint8))
        widened, near = cv2.dilate(ridges, np.ones((1, 2), np.uint8)), slice(-len(rgb) // 8, None)
        lines = [_line(5 * self.streak_px, slant) for slant in _SLANTS]
        line = max(lines, key=lambda line: cv2.sumElems(cv2.erode(widened[near], line))[0])
        streaks = cv2.min(
            cv2.dilate(cv2.morphologyEx(widened, cv2.MORPH_OPEN, line), np.ones((1, 2), np.uint8), anchor=(0, 0)),
            ridges,
        )
        return cv2.subtract(rgb, cv2.cvtColor(streaks, cv2.COLOR_GRAY2RGB))

    def without_streaks(self, rgb: np.ndarray, width: int | None = None) -> np.ndarray:
        """Streaks are thin, upright and brighter than what lies behind them."""
        if not self.streak_px:
            return rgb
        return cv2.morphologyEx(rgb, cv2.MORPH_OPEN, np.ones((1, width or self.streak_px), np.uint8))


@functools.cache
def _line(length: int, slant: float) -> np.ndarray:
    rows = np.arange(length) - length // 2
    columns = np.round(slant * rows).astype(int)
    kernel = np.zeros((length, 2 * np.abs(columns).max() + 1), np.uint8)
    kernel[rows + length // 2, columns + kernel.shape[1] // 2] = 1
    return kernel
