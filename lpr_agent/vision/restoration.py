"""Takes shade, cast, fog, noise and rain out of what the masks see, so that one set of colours serves in any light."""

import math

import cv2
import numpy as np

from lpr_agent.vision.grain import Grain
from lpr_agent.vision.light import MEAN, LightMeter, LightSettings

_ROWS, _COLUMNS = 20, 32  # of the grid that the light is measured on
_RECHECK_FRAMES = 15  # while the light is even and the frames are clean
_VEIL_ERROR = 0.03
_MOST_BOOST = 10.0
_RAIN_AS_NOISE = 6.0
_HALF_CLEAR = 15  # the road's brightness over the noise, at which detail shows half as far
# Shares of the road's brightness: what a measured gain may be off by, and how much doubt hides a tyre on the road.
_GAIN_ERROR, _BLINDING = 0.1, 0.42


class Restorer:
    """Works on a fan of the ground: `pixels` places each cell in the frame, and `ranges` from the lens."""

    def __init__(
        self,
        settings: LightSettings,
        pixels: np.ndarray,
        ranges: np.ndarray,
        in_frame: np.ndarray,
        just_ahead: np.ndarray,
    ) -> None:
        self._pixels, self._ranges, (count, bearings) = pixels, ranges, ranges.shape
        middle = ranges[:, bearings // 2]
        rows = np.searchsorted(middle, np.geomspace(middle[0], middle[-1], _ROWS)).clip(max=count - 1)
        columns = np.linspace(2, bearings - 3, _COLUMNS).round().astype(int)
        self._grid = np.ix_(rows, columns)
        self.light = LightMeter(settings, ranges[self._grid], in_frame[self._grid], just_ahead[self._grid])
        grid_rows = np.interp(np.log(middle), np.log(middle[[0, -1]]), [0, _ROWS - 1])
        grid_columns = np.interp(np.arange(bearings), columns, np.arange(_COLUMNS))
        self._to_fan = np.dstack(np.meshgrid(grid_columns, grid_rows)).astype(np.float32)
        # A cell is averaged over as many pixels as it has to itself: a square nearby, but one row far off.
        image_rows = pixels[:, bearings // 2, 1].astype(int)
        self._side = 2 * round(np.ptp(pixels[-1, :, 0]) / bearings / 2) + 1
        self._near = max(1, int(np.count_nonzero(np.diff(image_rows) <= -(self._side // 2 + 1))))
        self._top, self._split = int(pixels[..., 1].min()), int(image_rows[self._near - 1])
        self._averaging = np.where(pixels[..., 1] >= self._split, self._side, math.sqrt(self._side)).astype(np.float32)
        self._ahead = (count // 3, bearings // 2)
        self._frames_to_skip = 0
        self.grain = Grain(0.0, 0)
        self.active = False
        self.clarity = 1.0  # the share of the usual distance at which detail can be made out
        self.gains = np.ones((count, bearings, 3), np.float32)
        self.veils = np.zeros((count, bearings), np.float32)

    def is_needed(self) -> bool:
        """False for a while after good light was found, so that daylight costs next to nothing. Ask once a frame."""
        self._frames_to_skip = max(self._frames_to_skip - 1, 0)
        return not self._frames_to_skip

    def sample(self, rgb: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """Each cell's colour as in good light, and whether it can be made out, if any cannot."""
        self.grain = grain = Grain.of(rgb)
        rough = grain.rough
        samples = self._take(self._smoothed(rgb) if rough else rgb)
        self.light.update(cv2.blur(samples, (3, 1))[self._grid].astype(np.float32), grain.noise / 3)
        self.active = rough or not self.light.even
        if not self.active:
            self.clarity = 1.0
            self._frames_to_skip = _RECHECK_FRAMES
            return samples, None
        light = cv2.remap(self.light.gains, self._to_fan, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        through, self.veils = self.light.haze.at(self._ranges)
        self.gains = light * through[..., None] if self.light.haze.present else light
        unveiled = samples - self.veils[..., None] * self.light.cast if self.light.haze.present else samples
        restored = cv2.divide(unveiled, self.gains, dtype=cv2.CV_8U)
        noise = grain.noise / self._averaging if rough else grain.noise
        doubts = (2.2 * noise + _VEIL_ERROR * self.veils) / cv2.transform(self.gains, MEAN)
        road = float(self.light.surfaces[0].mean())
        contrast = road * float(self.gains[self._ahead].mean())
        spoilers = grain.noise + _VEIL_ERROR * float(self.veils[self._ahead]) + _RAIN_AS_NOISE * bool(grain.streak_px)
        clarity = contrast / (contrast + _HALF_CLEAR * spoilers)
        self.clarity = min(self.clarity + 0.3 * (clarity - self.clarity), 1.2 * clarity)
        for surface in self.light.surfaces:  # what differs from one by no more than the doubt is that one
            difference = cv2.transform(cv2.absdiff(restored, (*surface.tolist(), 0)), MEAN)  # type: ignore[call-overload]
            plain = np.full(restored.shape, surface, np.uint8)
            cv2.copyTo(plain, (difference < doubts + _GAIN_ERROR * min(road, 84)).view(np.uint8), restored)
        return restored, doubts < _BLINDING * road

    def upright(self, strip: np.ndarray, row: int) -> np.ndarray:
        """A strip of the frame's whole width as in good light, for things that stand on that row of the fan."""
        columns = np.linspace(0, self._pixels[row, -1, 0] + self._pixels[row, 0, 0], strip.shape[1])
        bearings = np.searchsorted(self._pixels[row, :, 0], columns).clip(max=self.gains.shape[1] - 1)
        if self.light.haze.present:
            veils = cv2.convertScaleAbs(self.veils[None, row, bearings, None] * self.light.cast)
            strip = cv2.subtract(strip, cv2.repeat(veils, len(strip), 1))
        # In bytes, which multiply many times faster.
        inverse = np.minimum(1 / self.gains[None, row, bearings], _MOST_BOOST)
        steps = 255 / float(inverse.max())
        return cv2.multiply(
            strip, cv2.repeat(cv2.convertScaleAbs(inverse, alpha=steps), len(strip), 1), scale=1 / steps
        )

    def _take(self, rgb: np.ndarray) -> np.ndarray:
        return cv2.remap(rgb, self._pixels, None, cv2.INTER_NEAREST)  # type: ignore[call-overload]

    def _smoothed(self, rgb: np.ndarray) -> np.ndarray:
        smooth, top, split = np.empty_like(rgb), self._top, self._split
        ground = self.grain.without_streaks(rgb[top:])
        if split > top:
            smooth[top:split] = cv2.blur(ground[: split - top], (self._side, 1))
        smooth[split:] = cv2.blur(ground[split - top :], (self._side, self._side))
        return smooth
