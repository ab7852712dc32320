"""A camera's intrinsics: between pixels and rays. A ray is x right and y down, one unit ahead of the lens."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import cv2
import numpy as np

from lpr_agent.errors import LprError

FISHEYE = "equidistant"
_COEFFICIENTS = {"plumb_bob": (4, 5), "rational_polynomial": (8,), FISHEYE: (4,)}
_WIDEST_RAD = 1.4  # off the axis. A fisheye sees farther round, where rays have no finite x and y
_STILL = np.zeros(3)


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]
    focal: tuple[float, float]
    centre: tuple[float, float]
    model: str = "plumb_bob"
    distortion: tuple[float, ...] = ()

    @classmethod
    def ideal(cls, width: int, height: int, field_of_view: float) -> Self:
        focal = width / 2 / math.tan(field_of_view / 2)
        return cls((width, height), (focal, focal), ((width - 1) / 2, (height - 1) / 2))

    @classmethod
    def calibrated(cls, width: int, height: int, k: Sequence[float], model: str, d: Sequence[float]) -> Self | None:
        """From the fields of a CameraInfo. None if it says that the camera is uncalibrated."""
        k, d = [float(value) for value in k], [float(value) for value in d]
        if len(k) == 9 and k[0] == 0:
            return None
        if len(k) != 9 or not all(map(math.isfinite, k + d)) or min(width, height, k[0], k[4]) <= 0:
            raise LprError("the camera's calibration is not valid: it needs a size and positive focal lengths")
        if not any(d) and model != FISHEYE:
            return cls((width, height), (k[0], k[4]), (k[2], k[5]))
        if len(d) not in _COEFFICIENTS.get(model, ()):
            raise LprError(f"the camera's distortion, {model!r} with {len(d)} coefficients, is of no known kind")
        return cls((width, height), (k[0], k[4]), (k[2], k[5]), model, tuple(d))

    @classmethod
    def from_camera_info(cls, info: Any) -> Self | None:
        """The lens of the images that come with a CameraInfo, whose calibration is for the whole, unbinned sensor."""
        k, d = (info.k, info.d) if hasattr(info, "k") else (info.K, info.D)  # ROS 1's bags have capitals
        if (sensor := cls.calibrated(info.width, info.height, k, info.distortion_model, d)) is None:
            return None
        roi, binning = info.roi, (max(info.binning_x, 1), max(info.binning_y, 1))
        corner, size = np.array([roi.x_offset, roi.y_offset]), np.array([roi.width, roi.height])
        if not size.any():
            corner, size = np.zeros(2), np.array(sensor.size)
        if (corner + size > sensor.size).any() or (size < binning).any():
            raise LprError("the camera's calibration is not valid: its roi must lie within its width and height")
        return replace(
            sensor,
            size=tuple((size // binning).tolist()),
            focal=tuple(np.divide(sensor.focal, binning).tolist()),
            centre=tuple(((sensor.centre - corner + 0.5) / binning - 0.5).tolist()),
        )

    def scaled(self, width: int, height: int) -> Self:
        """For the same view at another resolution."""
        if (width, height) == self.size:
            return self
        scale = width / self.size[0]
        if abs(scale * self.size[1] - height) > 1:
            raise LprError(
                f"the image is {width} x {height}, but the camera's calibration is for {self.size[0]} x {self.size[1]}"
            )
        (fx, fy), (cx, cy) = (scale * f for f in self.focal), (scale * (c + 0.5) - 0.5 for c in self.centre)
        return replace(self, size=(width, height), focal=(fx, fy), centre=(cx, cy))

    @property
    def matrix(self) -> np.ndarray:
        return np.array([[self.focal[0], 0, self.centre[0]], [0, self.focal[1], self.centre[1]], [0, 0, 1]])

    @cached_property
    def spread(self) -> float:
        """The greatest x of a ray in the middle row."""
        edges = self.rays(np.array([-0.5, self.size[0] - 0.5]), np.full(2, self.centre[1]))[0]
        return float(np.abs(edges).max())

    def pixels(self, right: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.distortion:
            radii, table = np.hypot(right, down), self._radial
            # Beyond the frame a polynomial turns back, and would put what is out of view into it.
            beyond = np.maximum(radii / table[0, -1], 1.0)
            right, down = (beyond * axis for axis in self._distort(right / beyond, down / beyond))
        return self.centre[0] + self.focal[0] * right, self.centre[1] + self.focal[1] * down

    def rays(self, columns: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, y = (columns - self.centre[0]) / self.focal[0], (rows - self.centre[1]) / self.focal[1]
        if not self.distortion:
            return x, y
        # OpenCV's own inverse stops too early for a wide lens. This one looks the radius up, then mends the rest.
        goal = aim = x + 1j * y
        for _ in range(4):
            radii = np.maximum(np.abs(aim), 1e-9)
            rays = aim / radii * np.interp(radii, self._radial[1], self._radial[0])
            x, y = self._distort(rays.real, rays.imag)
            aim = aim + goal - (x + 1j * y)
        return rays.real, rays.imag

    @cached_property
    def _radial(self) -> np.ndarray:
        """Radii of rays over their distorted radii, as far as those keep growing."""
        radii = np.tan(np.linspace(0, _WIDEST_RAD, 1000))
        distorted = (self._distort(radii, 0 * radii)[0] - self._distort(-radii, 0 * radii)[0]) / 2
        count = int(np.argmin(np.append(np.diff(distorted) > 0, False))) + 1
        return np.stack([radii, distorted])[:, : max(count, 2)]

    def _distort(self, right: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rays = np.stack(np.broadcast_arrays(right, down, 1.0), axis=-1)
        if not rays.size:
            return rays[..., 0], rays[..., 1]
        project = cv2.fisheye.projectPoints if self.model == FISHEYE else cv2.projectPoints
        bent = project(rays.reshape(-1, 1, 3), _STILL, _STILL, np.eye(3), np.array(self.distortion))[0]
        return bent[..., 0].reshape(rays.shape[:-1]), bent[..., 1].reshape(rays.shape[:-1])
