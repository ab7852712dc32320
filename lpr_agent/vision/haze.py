"""Fog's grey veil, measured by how the verge's colour pales with range. Shade leaves that colour as it is."""

import numpy as np

# Each fog that is tried: its grey level, and its density in 1/m.
_FOGS = np.dstack(np.meshgrid([130.0, 160, 190, 225], np.geomspace(0.02, 4, 40))).reshape(-1, 2)
_LEAST_CELLS = 20
_LEAST_VEIL = 8  # grey levels, at the greatest range
_MISFIT = 6  # a cell that is farther off is not ground


class Haze:
    """`ranges` are of the cells that it is shown, in metres."""

    def __init__(self, verge: np.ndarray, ranges: np.ndarray) -> None:
        self._verge, self._tint = verge, verge - verge.mean()
        self._curves = _FOGS[:, :1, None] * (1 - np.exp(-_FOGS[:, 1:, None] * ranges)).astype(np.float32)
        self._far = float(ranges[-1].min())
        self._fog: np.ndarray | None = None
        self.present = False

    def at(self, ranges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For what lies at each range, the share of its own light that arrives, and the grey that is added."""
        level, density = self._fog.tolist() if self._fog is not None and self.present else (0.0, 0.0)
        through = np.exp(-density * ranges, dtype=np.float32)
        return np.maximum(through, 0.02), level * (1 - through)

    def update(self, balanced: np.ndarray, usable: np.ndarray) -> None:
        """From cells whose light has been made white."""
        strength = float(self._tint @ self._tint)
        if strength < 30**2:
            return  # a grey verge tells nothing
        greys = balanced.mean(axis=-1)
        tints = balanced - greys[..., None]
        shares = tints @ self._tint / strength
        verge = usable & (shares > 0.12) & (shares**2 * strength > 0.96 * np.square(tints).sum(axis=-1))
        if verge.sum() >= _LEAST_CELLS:
            veils = (greys - shares * self._verge.mean())[verge]
            best = _FOGS[np.minimum(np.abs(self._curves[:, verge] - veils), _MISFIT).sum(axis=1).argmin()]
            self._fog = fog = best if self._fog is None else self._fog * (best / self._fog) ** 0.15
            self.present = bool(fog[0] * (1 - np.exp(-fog[1] * self._far)) > _LEAST_VEIL)
