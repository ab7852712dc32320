"""Poses and polylines in the plane, in metres and radians."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


def wrap(angle: float) -> float:
    """The same angle, from -pi to pi."""
    return math.remainder(angle, math.tau)


def as_complex(points: np.ndarray) -> np.ndarray:
    """Points as x + iy, which makes a rotation one multiplication."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def as_points(numbers: np.ndarray) -> np.ndarray:
    return np.array(numbers, complex, order="C")[..., None].view(float)


class Pose(NamedTuple):
    """A frame with x ahead and y to the left."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    @property
    def position(self) -> np.ndarray:
        return np.array([self.x, self.y])

    @property
    def rotation(self) -> np.ndarray:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([[cos, -sin], [sin, cos]])

    def to_world(self, points: np.ndarray) -> np.ndarray:
        return points @ self.rotation.T + self.position

    def to_local(self, points: np.ndarray) -> np.ndarray:
        return (points - self.position) @ self.rotation

    def then(self, motion: "Pose") -> "Pose":
        """The pose after a motion that is given in this frame."""
        x, y = self.to_world(motion.position).tolist()
        return Pose(x, y, self.yaw + motion.yaw)

    def driven(self, distance: float, turn: float) -> "Pose":
        """The pose after an arc of the given length and change of heading."""
        chord = distance * (math.sin(turn / 2) / (turn / 2) if turn else 1.0)
        middle = self.yaw + turn / 2
        return Pose(self.x + chord * math.cos(middle), self.y + chord * math.sin(middle), self.yaw + turn)

    def towards(self, other: "Pose", share: float) -> "Pose":
        """The pose that share of the way to the other."""
        return Pose(
            self.x + share * (other.x - self.x),
            self.y + share * (other.y - self.y),
            self.yaw + share * wrap(other.yaw - self.yaw),
        )


class Polyline:
    """A curve through two or more points, addressed by the distance along it."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        self._vertices = as_complex(points)
        steps = self._vertices[1:] - self._vertices[:-1]
        self._lengths = np.abs(steps)
        self._unrotate = np.where(self._lengths > 0, steps.conj() / np.maximum(self._lengths, 1e-12), 1)
        self.distances = np.concatenate([[0.0], self._lengths.cumsum()])
        self.length = float(self.distances[-1])

    def at(self, distances: np.ndarray | float) -> np.ndarray:
        return as_points(self.complex_at(distances))

    def complex_at(self, distances: np.ndarray | Sequence[float] | float) -> np.ndarray:
        return np.asarray(np.interp(distances, self.distances, self._vertices))

    def pose_at(self, distance: float, span: float = 0.01) -> Pose:
        """The pose at a distance, heading along the chord that reaches `span` to either side."""
        distance = min(max(distance, 0.0), self.length)
        behind, here, ahead = self.complex_at([distance - span, distance, distance + span]).tolist()
        return Pose(here.real, here.imag, cmath.phase(ahead - behind))

    def project(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each point, the distance along to the nearest place, and the signed distance from it (left is +)."""
        local, along, gaps = self._against_segments(as_complex(points)[:, None])
        nearest = gaps.argmin(axis=1)
        best = (np.arange(len(points)), nearest)
        return self.distances[nearest] + along[best], np.copysign(gaps[best], local.imag[best])

    def locate(self, point: np.ndarray) -> tuple[float, float]:
        """`project` for one point."""
        local, along, gaps = self._against_segments(complex(*point.tolist()))
        nearest = gaps.argmin()
        return float(self.distances[nearest] + along[nearest]), math.copysign(gaps[nearest], local[nearest].imag)

    def _against_segments(self, points: np.ndarray | complex) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """In each segment's frame: the points, how far along the nearest place is, and the gap to it."""
        local = (points - self._vertices[:-1]) * self._unrotate
        along = np.minimum(np.maximum(local.real, 0.0), self._lengths)
        return local, along, np.abs(local - along)
