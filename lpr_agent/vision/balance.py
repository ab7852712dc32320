"""Whole frames as in good light, for what stands about a lane's width ahead."""

import cv2
import numpy as np

from lpr_agent.vision.ground import GroundView, ViewSettings

_MEASURE_EVERY = 3  # frames
_NEUTRAL = 0.15  # light that is nearer than this to the reference troubles no mask
_NOISY = 8.0  # grey levels, once the light is made good


class Balancer:
    def __init__(self, settings: ViewSettings) -> None:
        self.settings = settings
        self._view: GroundView | None = None
        self._frames = 0

    def balanced(self, rgb: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The frame to read fine print in, and the frame to find shapes in. By day both are the frame itself."""
        lens = self.settings.camera.lens_for(rgb)
        if self._view is None or not self._view.fits(self.settings, lens):
            self._view, self._frames = GroundView(self.settings, lens), 0
        view, restorer = self._view, self._view.restorer
        if restorer.is_needed() and (self._frames % _MEASURE_EVERY == 0):
            restorer.sample(rgb)
        self._frames += 1
        if not restorer.active:
            return rgb, rgb
        row = view.row_at(self.settings.lane_width)
        rgb, gains = restorer.grain.unstreaked(rgb), restorer.gains[row]
        if np.abs(gains - 1).max() > _NEUTRAL:
            rgb = restorer.upright(rgb, row)
        if restorer.grain.noise < _NOISY * gains.mean(axis=0).min():
            return rgb, rgb
        return cv2.blur(rgb, (3, 1)), cv2.blur(rgb, (3, 3))
