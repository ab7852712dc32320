"""A camera above a flat ground. The robot's frame has its origin where the robot turns, x ahead and y left."""

import math
from dataclasses import dataclass

import numpy as np

from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.lens import Lens


@dataclass(frozen=True)
class CameraSettings(Settings):
    LIVE = True

    field_of_view: float = parameter(2.35, "Horizontal field of view of a camera with no calibration, rad", 0.3, 3.0)
    height: float = parameter(0.0825, "Height above the ground, m", 0.01, 3.0)
    ahead: float = parameter(0.04, "Distance ahead of the point that the robot turns about, m", -1.0, 1.0)
    pitch: float = parameter(0.0, "Tilt towards the ground, rad", -0.3, 1.2)

    def lens_for(self, rgb: np.ndarray, calibration: Lens | None = None) -> Lens:
        height, width = rgb.shape[:2]
        return calibration.scaled(width, height) if calibration else Lens.ideal(width, height, self.field_of_view)


class Camera:
    def __init__(self, settings: CameraSettings, lens: Lens) -> None:
        self.settings, self.lens = settings, lens
        self._cos, self._sin = math.cos(settings.pitch), math.sin(settings.pitch)

    def pixels(self, x: np.ndarray, y: np.ndarray, z: np.ndarray | float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """The columns and rows at which points ahead of the camera appear."""
        ahead, below = x - self.settings.ahead, self.settings.height - z
        depth = np.maximum(ahead * self._cos + below * self._sin, 1e-6)
        return self.lens.pixels(-y / depth, (below * self._cos - ahead * self._sin) / depth)

    def ground(self, column: float, row: float) -> np.ndarray | None:
        """The place on the ground that a pixel shows, or None above the horizon."""
        right, down = map(float, self.lens.rays(np.float64(column), np.float64(row)))  # type: ignore[arg-type]
        descent = self._sin + down * self._cos
        if descent < 1e-4:
            return None
        depth = self.settings.height / descent
        return np.array([self.settings.ahead + depth * (self._cos - down * self._sin), -depth * right])
