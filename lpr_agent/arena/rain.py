"""Rain as a camera sees it: streaks in the air, and drops on the glass that linger, run down and refract."""

import functools

import cv2
import numpy as np

from lpr_agent.arena.seeds import Stream, generator

_STREAK_SHARE, _STREAK_GREY = 0.08, 205
_DROPS = 26
_DROP_RADIUS, _DROP_LIFE_S, _DROP_SPEED = (0.022, 0.05), (1.0, 3.0), (0.0, 0.05)  # lengths in heights of the frame
_REFRACTION = 1.4  # a drop shows this much more of the scene than it covers, upside down and out of focus
_DROP_OPACITY = 0.85


class Rain:
    def __init__(self, seed: int, width: int, height: int) -> None:
        self._seed, self._size = seed, (width, height)
        self._drop = functools.lru_cache(2 * _DROPS)(self._new_drop)
        rng = generator(seed, Stream.RAIN)
        self._lives, self._phases = rng.uniform(*_DROP_LIFE_S, _DROPS), rng.random(_DROPS)
        # Each frame takes another window of one large sheet of streaks.
        sheet = np.zeros((2 * height, 2 * width), np.uint8)
        while cv2.countNonZero(sheet) < _STREAK_SHARE * sheet.size:
            for _ in range(50):
                start = rng.random(2) * sheet.shape[::-1]
                end = start + height * rng.uniform(0.05, 0.16) * np.array([rng.normal(0.18, 0.04), 1])
                opacity = int(255 * rng.uniform(0.2, 0.5))
                cv2.line(
                    sheet, start.astype(int).tolist(), end.astype(int).tolist(), (opacity,), int(rng.integers(1, 3))
                )
        opacities = cv2.cvtColor(cv2.blur(sheet, (2, 5)), cv2.COLOR_GRAY2RGB)
        self._through, self._added = (
            cv2.bitwise_not(opacities),
            cv2.convertScaleAbs(opacities, alpha=_STREAK_GREY / 255),
        )

    def fall(self, rgb: np.ndarray, stamp: float, rng: np.random.Generator) -> np.ndarray:
        (width, height), (left, top) = self._size, rng.integers(self._size)
        window = np.s_[top : top + height, left : left + width]
        wet = cv2.add(cv2.multiply(rgb, self._through[window], scale=1 / 255), self._added[window])
        for slot, lives in enumerate((stamp / self._lives + self._phases).tolist()):
            radius, speed, column, row = self._drop(slot + _DROPS * int(lives))
            _draw_drop(wet, rgb, column, round(row + speed * (lives % 1) * self._lives[slot]) % height, radius)
        return wet

    def _new_drop(self, number: int) -> tuple[int, float, int, int]:
        """Its radius, the speed at which it runs down, and where it lands, in pixels."""
        rng = generator(self._seed, Stream.RAIN, 1 + number)
        radius, speed = (self._size[1] * rng.uniform(*span) for span in (_DROP_RADIUS, _DROP_SPEED))
        column, row = rng.integers(self._size).tolist()
        return round(radius), speed, column, row


@functools.cache
def _opacity(radius: int) -> np.ndarray:
    offsets = np.arange(-radius, radius, dtype=np.float32)
    return _DROP_OPACITY * np.clip(4 * (1 - np.hypot(offsets, offsets[:, None]) / radius), 0, 1)


def _draw_drop(wet: np.ndarray, scene: np.ndarray, column: int, row: int, radius: int) -> None:
    left, top = max(column - radius, 0), max(row - radius, 0)
    patch = wet[top : row + radius, left : column + radius]
    opacity = _opacity(radius)[top - row + radius :, left - column + radius :][: len(patch), : patch.shape[1]]
    inverted = np.array(
        [[-_REFRACTION, 0, column + _REFRACTION * (column - left)], [0, -_REFRACTION, row + _REFRACTION * (row - top)]]
    )
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    through = cv2.warpAffine(scene, inverted, patch.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)
    patch[:] = cv2.blendLinear(cv2.blur(through, (radius // 2 + 1,) * 2), patch, opacity, 1 - opacity)
