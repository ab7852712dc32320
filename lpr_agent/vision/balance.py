"""Whole frames as in good light, for what stands a lane or two away."""

import cv2
import numpy as np

from lpr_agent.vision.ground import GroundView, ViewSettings

_MEASURE_EVERY = 3  # frames
_DISTANCE_LANES = 1.0
_NEUTRAL = 0.15  # a cast that is weaker than this troubles no mask


class Balancer:
    def __init__(self, settings: ViewSettings) -> None:
        self.settings = settings
        self._view: GroundView | None = None
        self._frames = 0
        self._table: np.ndarray | None = None

    def balanced(self, rgb: np.ndarray) -> np.ndarray:
        lens = self.settings.camera.lens_for(rgb)
        if self._view is None or not self._view.fits(self.settings, lens):
            self._view, self._frames = GroundView(self.settings, lens), 0
        if self._frames % _MEASURE_EVERY == 0:
            self._table = self._measure(self._view, rgb)
        self._frames += 1
        rgb = self._view.restorer.grain.unstreaked(rgb)
        return rgb if self._table is None else cv2.LUT(rgb, self._table)

    def _measure(self, view: GroundView, rgb: np.ndarray) -> np.ndarray | None:
        restorer = view.restorer
        restorer.sample(rgb)
        row = min(int(np.searchsorted(view.x, _DISTANCE_LANES * self.settings.lane_width)), len(view.x) - 1)
        middle = slice(view.y.shape[1] // 4, -view.y.shape[1] // 4)
        gain, veil = restorer.gains[row, middle].mean(axis=0), restorer.veils[row, middle].mean()
        if not restorer.active or (np.abs(gain - 1).max() < _NEUTRAL and not veil):
            return None
        levels = (np.arange(256)[:, None] - veil * restorer.light.cast) / gain
        return levels.clip(0, 255).round().astype(np.uint8)[None]
