"""The random choices that the generators make, all from one seed."""

import math
import random

import cv2
import numpy as np

Colour = tuple[int, int, int]


class Dice(random.Random):
    """Python's generator, since NumPy's takes ten times as long over a single number."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._grain = np.random.default_rng(seed).normal(128, 32, (640, 640, 3)).clip(0, 255).astype(np.uint8)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def spread(self, limit: float) -> float:
        return self.uniform(-limit, limit)

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def colour(self, low: float = 0, high: float = 255) -> Colour:
        return int(self.uniform(low, high)), int(self.uniform(low, high)), int(self.uniform(low, high))

    def near(self, colour: Colour, limit: float) -> Colour:
        shift = self.spread(limit)
        red, green, blue = (int(min(max(value + shift + self.spread(limit / 2), 0), 255)) for value in colour)
        return red, green, blue

    def grain(self, width: int, height: int) -> np.ndarray:
        """Gaussian noise in three channels, with a mean of 128 and a deviation of 32."""
        left, top = self.randint(0, 640 - width), self.randint(0, 640 - height)
        return self._grain[top : top + height, left : left + width]

    def clouds(self, width: int, height: int, cells: int) -> np.ndarray:
        """Smooth grey noise about 128, with about so many bumps across."""
        coarse = self.grain(cells + 1, min(max(2, cells * height // width + 1), 640))[..., 0]
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
