"""Poses and polylines in the plane, in metres and radians."""

import math
from typing import NamedTuple

import numpy as np


def wrap(angle: float) -> float:
    """The same angle, from -pi to pi."""
    return math.remainder(angle, math.tau)


def as_complex(points: np.ndarray) -> np.ndarray:
    """Points as x + iy, which makes a rotation one multiplication."""
    return points[..., 0] + 1j * points[..., 1]


def as_points(numbers: np.ndarray) -> np.ndarray:
    return np.stack([numbers.real, numbers.imag], axis=-1)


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
        self._steps = points[1:] - points[:-1]
        self._lengths = np.maximum(np.hypot(self._steps[:, 0], self._steps[:, 1]), 1e-9)
        self.distances = np.concatenate([[0.0], np.cumsum(self._lengths)])
        self.length = float(self.distances[-1])

    def at(self, distances: np.ndarray | float) -> np.ndarray:
        return np.array([np.interp(distances, self.distances, self.points[:, axis]) for axis in (0, 1)]).T

    def pose_at(self, distance: float, span: float = 0.01) -> Pose:
        """The pose at a distance, heading along the chord that reaches `span` to either side."""
        distance = min(max(distance, 0.0), self.length)
        behind, here, ahead = self.at(np.array([distance - span, distance, distance + span])).tolist()
        return Pose(here[0], here[1], math.atan2(ahead[1] - behind[1], ahead[0] - behind[0]))

    def project(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each point, the distance along to the nearest place, and the signed distance from it (left is +)."""
        relative = points[:, None] - self.points[:-1]
        shares = np.clip((relative * self._steps).sum(axis=2) / self._lengths**2, 0.0, 1.0)
        gaps = relative - shares[..., None] * self._steps
        squares = (gaps * gaps).sum(axis=2)
        rows, nearest = np.arange(len(points)), squares.argmin(axis=1)
        gap, step = gaps[rows, nearest], self._steps[nearest]
        sides = np.where(step[:, 0] * gap[:, 1] >= step[:, 1] * gap[:, 0], 1.0, -1.0)
        along = self.distances[nearest] + shares[rows, nearest] * self._lengths[nearest]
        return along, sides * np.sqrt(squares[rows, nearest])

    def locate(self, point: np.ndarray) -> tuple[float, float]:
        """`project` for one point."""
        along, offset = self.project(point[None])
        return float(along[0]), float(offset[0])
