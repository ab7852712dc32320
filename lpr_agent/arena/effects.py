"""What a real camera adds to a rendered frame. Each effect depends on the seed and the frame's stamp alone."""

import cv2
import numpy as np

from lpr_agent.arena.seeds import Stream, generator
from lpr_agent.arena.settings import EffectsSettings

_SPARE = 1_000_000


class CameraEffects:
    def __init__(self, settings: EffectsSettings) -> None:
        self._settings = settings
        self._brighter = self._darker = np.empty(0, np.uint8)

    def apply(self, rgb: np.ndarray, stamp: float) -> np.ndarray | None:
        """The frame with noise, or None if it is lost."""
        rng = generator(self._settings.seed, Stream.CAMERA, 1 + round(stamp * 1000))
        if rng.random() < self._settings.drop_share:
            return None
        if len(self._brighter) != rgb.size + _SPARE:
            self._draw_noise(rgb.size + _SPARE)
        # Drawing fresh noise would cost as much as rendering, so each frame takes another window of one long draw.
        window = slice(start := rng.integers(_SPARE), start + rgb.size)
        noisy = cv2.add(rgb, self._brighter[window].reshape(rgb.shape))
        return cv2.subtract(noisy, self._darker[window].reshape(rgb.shape), dst=noisy)

    def _draw_noise(self, count: int) -> None:
        noise = generator(self._settings.seed, Stream.CAMERA).standard_normal(count, np.float32)
        levels = np.rint(noise * (255 * self._settings.noise))
        self._brighter, self._darker = (np.clip(sign * levels, 0, 255).astype(np.uint8) for sign in (1, -1))
