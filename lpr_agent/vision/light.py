"""Measures the light on the ground against the known colours of the road and the verge."""

from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.haze import Haze

_TOLERANCE = 0.16  # a greater step in brightness is an edge, not the light
_MOST_GROWTH = 10
_WITNESSES = 8  # cells
_FRESH_LOOK_FRAMES = 16
_FOLLOWING = 0.5  # how much of a change it takes up in one frame
_EVEN = 0.06  # light this near to the reference is left as it is
_MOST_ABOVE_WIDE = 1.08  # one row's gain, over that of the rows about it
_REACH = np.ones((7, 9), np.uint8)
MEAN = np.full((1, 3), 1 / 3, np.float32)


@dataclass(frozen=True)
class LightSettings(Settings):
    LIVE = True

    road: tuple[int, ...] = parameter((84, 84, 84), "RGB of the road in the light that `colours` are for", 1, 255)
    verge: tuple[int, ...] = parameter((28, 140, 68), "The same for the ground beside the road", 1, 255)


class LightMeter:
    """Works on a coarse grid of distances by bearings. A cell shows its colour times a gain, plus fog."""

    def __init__(self, settings: LightSettings, ranges: np.ndarray, usable: np.ndarray, just_ahead: np.ndarray) -> None:
        self.surfaces = [np.array(rgb, np.float32) for rgb in dict.fromkeys((settings.road, settings.verge))]
        self._ranges, self._usable, self._seed = ranges, usable, just_ahead & usable
        self.haze = Haze(self.surfaces[-1], ranges)
        self.cast = np.ones(3, np.float32)
        self.gains = np.ones((*ranges.shape, 3), np.float32)
        self.even = True
        self._updates = 0

    def update(self, grid: np.ndarray, noise: float) -> None:
        """Follows the light from frame to frame, and now and then looks afresh. `noise` is a cell's, in grey levels."""
        if not self._updates:
            self.cast = _tint(self._gain_ahead(grid))
        self.haze.update(grid / self.cast, self._usable)
        through, veil = self.haze.at(self._ranges)
        grid, slack = (grid - veil[..., None] * self.cast) / through[..., None], (0.5 + noise + 0.02 * veil) / through
        # For least squares: the terms to sum over the cells that show each surface.
        terms = [np.dstack([grid * rgb, np.broadcast_to(rgb**2, grid.shape)]) / 1e4 for rgb in self.surfaces]
        gains, shown = self._refit(grid, terms, slack, self.gains, self._usable)
        gains, known = self.gains + _FOLLOWING * (gains - self.gains), shown > 0
        near = slice(len(grid) // 2)
        if self._updates % _FRESH_LOOK_FRAMES == 0 or 3 * known[near].sum() < self._usable[near].sum():
            fresh, found = np.broadcast_to(self._gain_ahead(grid), grid.shape).copy(), self._seed.view(np.uint8)
            for _ in range(_MOST_GROWTH):  # outwards from the ground just ahead
                fresh, found = self._refit(grid, terms, slack, fresh, (cv2.dilate(found, _REACH) > 0) & self._usable)
            # Any grey wall is a road in some light, so the verge has to bear it out.
            borne_out = np.bincount(found.ravel(), minlength=len(terms) + 1)[1:].min() >= _WITNESSES
            if borne_out and (not self._updates or np.count_nonzero(found) > 1.3 * known.sum() + 10):
                gains, known = fresh, found > 0
        self.gains, self._updates = np.maximum(gains, 0.01), self._updates + 1
        if known.any():
            self.cast = _tint(self.gains[known].mean(axis=0))
            alike = np.mean(np.abs(self.gains[known] - 1) < _EVEN) > 0.7  # blurred stripes spoil the rest
            # Tape on a bare floor has too little contrast for any unevenness to be let pass.
            self.even = bool(alike) and not self.haze.present and len(self.surfaces) > 1

    def _refit(
        self, grid: np.ndarray, terms: list[np.ndarray], slack: np.ndarray, gains: np.ndarray, among: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Better gains from the cells that look like road or verge under these, and which each shows, from 1."""
        sums, shown = np.zeros_like(terms[0]), np.zeros(among.shape, np.uint8)
        for number, (surface, term) in enumerate(zip(self.surfaces, terms, strict=True), 1):
            expected = gains * surface
            excess = cv2.transform(cv2.absdiff(grid, expected) - _TOLERANCE * expected, MEAN)
            fits = among & (excess < slack)
            np.copyto(sums, term, where=fits[..., None])
            shown[fits] = number
        wide = _mean_gains(sums, (9, 7), gains, 0.05)  # it reaches where nothing is known
        # A row along the stripes' blurred ends looks like brightly lit road, and would make the true road look dark.
        return np.minimum(_mean_gains(sums, (5, 1), wide, 0.15), _MOST_ABOVE_WIDE * wide), shown

    def _gain_ahead(self, grid: np.ndarray) -> np.ndarray:
        """The ground just ahead is road or verge, whichever needs the lesser change in the light's colour."""
        near = grid[self._seed]
        if not len(near):
            return np.ones(3, np.float32)
        order = np.argsort(near.sum(axis=1))
        typical = np.maximum(near[order[len(order) // 5 : len(order) // 3 + 1]].mean(axis=0), 0.5)  # not stripes
        return min((typical / rgb for rgb in self.surfaces), key=lambda gain: float(np.std(np.log(gain / self.cast))))


def _mean_gains(sums: np.ndarray, size: tuple[int, int], before: np.ndarray, inertia: float) -> np.ndarray:
    means = cv2.blur(sums, size)
    return (means[..., :3] + inertia * before) / (means[..., 3:] + inertia)


def _tint(gain: np.ndarray) -> np.ndarray:
    return gain / gain.mean()
