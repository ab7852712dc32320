"""A straight lane on an endless floor, through any camera and in any light."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.vision.lens import Lens

USB = Lens.ideal(640, 480, 1.2)
BARREL = Lens((640, 480), (381.0, 384.0), (325.0, 236.0), "plumb_bob", (-0.2, 0.04, 0.001, -0.001, 0.0))


@dataclass(frozen=True)
class Floor:
    """Its defaults are the competition's colours, through the camera that robot.launch.py expects."""

    lens: Lens = USB
    height: float = 0.0825
    pitch: float = 0.0
    lane_width: float = 0.22
    road: tuple = (84, 84, 84)
    lines: tuple = ((255, 255, 255), (255, 255, 255))
    verge: tuple = (28, 140, 68)
    offset: float = 0.0  # of the camera, to the left
    yaw: float = 0.0
    light: tuple = (1.0, 1.0, 1.0)
    shadow: float = 0.0  # the depth of a soft one across the lane
    fog: float = np.inf  # the distance at which contrast is halved

    def frame(self, seed=0, noise=1.8):
        grain = np.empty(self._clean.shape, np.float32)
        cv2.setRNGSeed(seed + 1)
        cv2.randn(grain, (0,) * 3, (noise,) * 3)
        return np.clip(self._clean + grain, 0, 255).round().astype(np.uint8)

    @functools.cached_property
    def _clean(self):
        right, down = self.lens.rays(*np.meshgrid(*map(np.arange, self.lens.size)))
        descent = np.sin(self.pitch) + down * np.cos(self.pitch)
        depth = self.height / np.maximum(descent, 1e-3)
        place = depth * (np.cos(self.pitch) - down * np.sin(self.pitch) - 1j * right) * np.exp(1j * self.yaw)
        left = place.imag + self.offset
        beyond = np.abs(left) - self.lane_width / 2
        surface = np.select([descent < 0.01, beyond < 0, beyond > 0.02, left > 0], [0, 1, 2, 3], 4)
        image = np.float32([(60, 55, 50), self.road, self.verge, *self.lines])[surface]
        image = 190 + (image - 190) * 2 ** (-np.hypot(np.abs(place), self.height) / self.fog)[..., None]
        shade = 1 - self.shadow * np.exp(-np.square(np.abs(place - 0.6 - 0.2j) / 0.35))
        return cv2.GaussianBlur(np.float32(image * shade[..., None] * self.light), (0, 0), 0.6)
