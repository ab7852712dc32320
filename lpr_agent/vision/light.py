"""Measures the light on the ground against the known colours of the road and the verge, and takes it out.

The masks then see every part of the view as it would look in good light, whatever its shade or cast.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.settings import Settings, parameter

_ROWS, _COLUMNS = 20, 32  # of the grid that the light is measured on
_TOLERANCE = 0.16  # a greater step in brightness is an edge, not the light
_GROWTH = 12
_EVEN = 0.06  # light this near to the reference is left as it is
_RECHECK_FRAMES = 8  # and looked at again only this often
_REACH = np.ones((5, 7), np.uint8)
_MEAN = np.full((1, 3), 1 / 3, np.float32)


@dataclass(frozen=True)
class LightSettings(Settings):
    LIVE = True

    road: tuple[int, ...] = parameter((84, 84, 84), "RGB of the road in the light that `colours` are for", 1, 255)
    verge: tuple[int, ...] = parameter((28, 140, 68), "The same for the ground beside the road", 1, 255)


class LightMeter:
    """Works on a fan of samples, whose rows lie at the given depths and whose columns are bearings."""

    def __init__(self, settings: LightSettings, depths: np.ndarray, in_frame: np.ndarray, in_lane: np.ndarray) -> None:
        self._surfaces = [np.array(rgb, np.float32) for rgb in dict.fromkeys((settings.road, settings.verge))]
        rows = np.searchsorted(depths, np.geomspace(depths[1], depths[-2], _ROWS))
        columns = np.linspace(2, in_frame.shape[1] - 3, _COLUMNS).round().astype(int)
        self._cells = np.ix_(rows, columns)
        self._usable = (in_frame[self._cells] > 0).astype(np.uint8)
        self._seed = in_lane[self._cells] & (self._usable > 0)
        grid_rows = np.interp(np.log(depths), np.log(depths[[1, -2]]), [0, _ROWS - 1])
        grid_columns = np.interp(np.arange(in_frame.shape[1]), columns, np.arange(_COLUMNS))
        self._to_fan = np.dstack(np.meshgrid(grid_columns, grid_rows)).astype(np.float32)
        self._cast = np.ones(3, np.float32)
        self._frames_to_skip = 0

    def restored(self, samples: np.ndarray) -> np.ndarray:
        if self._frames_to_skip:
            self._frames_to_skip -= 1
            return samples
        gains, known = self._gains(cv2.blur(samples, (5, 1))[self._cells].astype(np.float32))
        if known.any() and np.percentile(np.abs(gains[known] - 1), 90) < _EVEN:
            self._frames_to_skip = _RECHECK_FRAMES - 1
            return samples
        inverse = cv2.remap(1 / np.maximum(gains, 0.02), self._to_fan, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        return cv2.multiply(samples, inverse, dtype=cv2.CV_8U)

    def _gains(self, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Grows outwards from the ground just ahead, over all that looks like road or verge in the light so far."""
        gains = np.broadcast_to(self._gain_ahead(grid), grid.shape).copy()
        candidates = [grid / surface for surface in self._surfaces]
        known = self._seed.astype(np.uint8)
        for _ in range(_GROWTH):
            within_reach = (cv2.dilate(known, _REACH) & self._usable) > 0
            weights, sums = np.zeros_like(grid), np.zeros_like(grid)
            for surface, candidate in zip(self._surfaces, candidates, strict=True):
                expected = gains * surface
                error = cv2.transform(cv2.absdiff(grid, expected), _MEAN)
                fits = within_reach & (error < _TOLERANCE * cv2.transform(expected, _MEAN) + 1.5)
                weight = fits[..., None] * (surface / 100) ** 2
                weights += weight
                sums += weight * candidate
            known = (weights[..., 0] > 0).view(np.uint8)
            for size in (9, 3):  # the wide mean carries the light on to where nothing is known yet
                gains = (cv2.blur(sums, (size + 2, size)) + 0.02 * gains) / (cv2.blur(weights, (size + 2, size)) + 0.02)
        return gains, known > 0

    def _gain_ahead(self, grid: np.ndarray) -> np.ndarray:
        """The ground just ahead is road or verge, whichever needs the lesser change in the light's colour."""
        near = grid[self._seed]
        if not len(near):
            return np.ones(3, np.float32)
        order = np.argsort(near.sum(axis=1))
        typical = near[order[len(order) // 4 : len(order) // 2 + 1]].mean(axis=0) + 0.5  # darker than any stripes
        options = [typical / surface for surface in self._surfaces]
        gain = min(options, key=lambda gain: float(np.std(np.log(gain / self._cast))))
        self._cast += 0.1 * (gain / gain.mean() - self._cast)
        return gain
