"""A pinhole camera above a flat ground. The robot's frame has its origin where the robot turns, x ahead and y left."""

import math
from dataclasses import dataclass

import numpy as np

from lpr_agent.settings import Settings, parameter


@dataclass(frozen=True)
class CameraSettings(Settings):
    field_of_view: float = parameter(2.35, "Horizontal field of view, rad", 0.3, 3.0)
    height: float = parameter(0.0825, "Height above the ground, m", 0.01, 3.0)
    ahead: float = parameter(0.04, "Distance ahead of the point that the robot turns about, m", -1.0, 1.0)
    pitch: float = parameter(0.0, "Tilt towards the ground, rad", -0.3, 1.2)


class Camera:
    def __init__(self, settings: CameraSettings, width: int, height: int) -> None:
        self.settings = settings
        self.size = (width, height)
        self.focal = width / 2 / math.tan(settings.field_of_view / 2)
        self._centre = ((width - 1) / 2, (height - 1) / 2)
        self._cos, self._sin = math.cos(settings.pitch), math.sin(settings.pitch)

    def pixels(self, x: np.ndarray, y: np.ndarray, z: np.ndarray | float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """The columns and rows at which points ahead of the camera appear."""
        ahead, below = x - self.settings.ahead, self.settings.height - z
        scale = self.focal / np.maximum(ahead * self._cos + below * self._sin, 1e-6)
        return self._centre[0] - scale * y, self._centre[1] + scale * (below * self._cos - ahead * self._sin)

    def ground(self, column: float, row: float) -> np.ndarray | None:
        """The place on the ground that a pixel shows, or None above the horizon."""
        right, down = (column - self._centre[0]) / self.focal, (row - self._centre[1]) / self.focal
        descent = self._sin + down * self._cos
        if descent < 1e-4:
            return None
        depth = self.settings.height / descent
        return np.array([self.settings.ahead + depth * (self._cos - down * self._sin), -depth * right])
