"""The lane estimate: a smooth path on the ground, half a lane from the followed line."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from lpr_agent.driving.junctions import Junction
from lpr_agent.driving.legs import Side
from lpr_agent.driving.road_map import CLEARANCE, SEEN, RoadMap
from lpr_agent.geometry import Polyline, Pose, as_complex, as_points, wrap
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.ground import CELLS_PER_LANE

# Lengths here are in lane widths.
_SPACING = 0.22
_KEPT_BEHIND = 8  # points
_RAY_ANGLES = np.radians(np.arange(-72, 73, 6))
_RAYS = _SPACING * np.arange(1, 8)[:, None] * np.exp(1j * _RAY_ANGLES)
_PROBE = np.arange(1, 17) / CELLS_PER_LANE
_TOUCHING = 0.12
_CROWDING = np.where(CLEARANCE < _TOUCHING, 1, np.maximum(1 - CLEARANCE / 0.45, 0) ** 2 + 0.04 * ~SEEN)
_LANE = SEEN & (CLEARANCE.max() > CLEARANCE)  # floor that is far from every line is no lane
_TURNING = 0.6 * _RAY_ANGLES**2
_JUNCTION_REACH = 1.3
_MAX_UNSEEN_STEPS = 2
_MIN_POINTS = 3


@dataclass(frozen=True)
class LaneSettings(Settings):
    LIVE = True

    line_margin: float = parameter(0.075, "Least distance from the robot's middle to a line, m", 0.0, 2.0)
    smoothing: float = parameter(0.17, "Length over which corners are rounded off, m", 0.02, 3.0)
    reading_smoothing: float = parameter(
        0.08, "The same before an unread plate, which a cut corner keeps out of the frame, m", 0.02, 3.0
    )


class LaneTracker:
    """Keeps the path behind the robot, and traces the rest afresh on each frame's map."""

    def __init__(self, settings: LaneSettings, lane_width: float, sight: float) -> None:
        self.settings, self._width, self._sight = settings, lane_width, sight
        self.path: Polyline | None = None
        self.seen_length = 0.0  # the path may run on a little over ground that is hidden
        self.between_lines = False  # whether any of it has a line on each side

    def reset(self) -> None:
        self.path = None

    def update(
        self, road: RoadMap, pose: Pose, junctions: Sequence[Junction], line: Side, reading: bool = False
    ) -> Polyline | None:
        """The path, or None if no road leads on from here."""
        kept, self.between_lines = self._kept(pose), False
        traced, seen = self._trace(road, kept[-1], cmath.phase(kept[-1] - kept[-2]), junctions)
        if len(traced) < _MIN_POINTS or not seen:
            self.path = None
            return None
        points = np.concatenate([kept[-2:], traced])
        normals = _normals(points)
        points = points + normals * _Band(points, normals).shifts(np.zeros(len(points)), np.full(len(points), 0.3))
        smoothing = self.settings.reading_smoothing if reading else self.settings.smoothing
        for _ in range(2):
            points = self._fit_to_lines(road, points, line, smoothing)
        self.path = Polyline(as_points(np.concatenate([kept[:-2], points])))
        self.seen_length = float(self.path.distances[len(kept) + seen - 1])
        return self.path

    def _kept(self, pose: Pose) -> np.ndarray:
        """The old path up to the robot, so that errors are measured against a steady reference."""
        if self.path is not None:
            along, offset = self.path.locate(pose.position)
            if abs(offset) < self._width / 2 and abs(wrap(pose.yaw - self.path.pose_at(along).yaw)) < 1.0:
                end = int(np.searchsorted(self.path.distances, along)) + 1
                return as_complex(self.path.points[max(0, end - _KEPT_BEHIND) : max(end, 2)])
        behind = self._width * _SPACING * np.arange(1 - _KEPT_BEHIND, 1)
        return complex(pose.x, pose.y) + behind * cmath.exp(1j * pose.yaw)

    def _trace(
        self, road: RoadMap, point: complex, heading: float, junctions: Sequence[Junction]
    ) -> tuple[np.ndarray, int]:
        """Steps down the clearest way, preferring straight on. A bay is no way on, so it is passed by.

        Returns the points, and how many of them there are up to the last that lies on seen road.
        """
        points: list[complex] = []
        seen_until, step = 0, self._width * _SPACING
        while len(points) * step < self._sight:
            turn = self._through_junction(point, junctions)
            if turn is None and len(points) - seen_until >= 2 * _MAX_UNSEEN_STEPS:
                break
            heading = heading if turn is None else turn
            rays = point + _RAYS * (self._width * cmath.exp(1j * heading))
            room = road.room(rays)
            best = _clearest(room) if turn is None else len(_RAY_ANGLES) // 2
            first, second = room[:2, best].tolist()
            if CLEARANCE[min(first, second)] < _TOUCHING:
                break
            points += rays[:2, best].tolist()
            seen_until = len(points) if _LANE[second] else len(points) - 1 if _LANE[first] else seen_until
            point, heading = points[-1], heading + float(_RAY_ANGLES[best])
        return np.array(points, complex), seen_until

    def _through_junction(self, point: complex, junctions: Sequence[Junction]) -> float | None:
        """Near a junction, the heading that leads into the route's arm."""
        reach = _JUNCTION_REACH * self._width
        for junction in reversed(junctions):
            centre, way_in = complex(*junction.pose[:2]), cmath.exp(1j * junction.pose.yaw)
            way_out = way_in * cmath.exp(1j * junction.leg.turn)
            if abs(point - centre) < reach:
                before, after = ((point - centre) / way for way in (way_in, way_out))
                along = (min(before.real, 0) + max(after.real, 0)) if junction.leg.turn else before.real
                aim = along + self._width
                return cmath.phase(centre + aim * (way_out if aim > 0 else way_in) - point)
        return None

    def _fit_to_lines(self, road: RoadMap, points: np.ndarray, line: Side, smoothing: float) -> np.ndarray:
        normals, half = _normals(points), self._width / 2
        left, right = self._distances_to_lines(road, points, normals)
        self.between_lines = bool(np.isfinite(left + right).any())
        followed, other = (left - half, half - right) if line == "left" else (half - right, left - half)
        # Across a bay's mouth or a side road, the other line stands in for the followed one.
        stand_in = np.abs(other) + 0.1 * self._width < np.abs(followed)
        targets = np.where(stand_in, other, followed)
        found = np.isfinite(targets)
        stiffness = (self._width * _SPACING / smoothing) ** 4
        targets, weights = np.where(found, targets, 0.0), np.where(found, stiffness, 0.1 * stiffness)
        margin = np.minimum(self.settings.line_margin, (left + right) / 2)
        lowest, highest = margin - right, left - margin
        band = _Band(points, normals)
        for _ in range(4):
            shifts = band.shifts(targets, weights)
            excess = shifts - np.minimum(np.maximum(shifts, lowest), highest)
            excess[:4] = 0  # the start cannot move, and forcing the points next to it would kink the path
            size = np.abs(excess)
            if (worst := size.max()) < 0.02 * self._width:
                break
            pinned = size >= 0.7 * worst
            targets[pinned], weights[pinned] = (shifts - excess)[pinned], 0.5
        return points + shifts * normals

    def _distances_to_lines(self, road: RoadMap, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
        """To the left and to the right of each point; infinite where there is no line within reach."""
        probe = self._width * _PROBE
        hits = (road.room(points + normals * np.concatenate([probe, -probe])[:, None]) == 0).reshape(2, len(probe), -1)
        return np.where(hits.any(axis=1), probe[hits.argmax(axis=1)] - road.cell / 2, math.inf)


def _clearest(room: np.ndarray) -> int:
    """Which ray keeps best clear of the lines, for the least turn."""
    crowding = _CROWDING.take(room)
    crowding[np.logical_or.accumulate(crowding == 1)] = 1  # nothing counts beyond a line
    return int((crowding.sum(axis=0) + _TURNING).argmin())


def _normals(points: np.ndarray) -> np.ndarray:
    tangents = np.concatenate([points[1:2] - points[:1], points[2:] - points[:-2], points[-1:] - points[-2:-1]])
    return 1j * tangents / np.maximum(np.abs(tangents), 1e-9)


@cache
def _second_difference(count: int) -> np.ndarray:
    return np.diff(np.eye(count), 2, axis=0)


class _Band:
    """An elastic band whose points, bar the first two, slide along their normals."""

    def __init__(self, points: np.ndarray, normals: np.ndarray) -> None:
        difference, across = _second_difference(len(points)), normals[1:-1].conj()
        rates = difference[:, 2:] * (normals[2:] * across[:, None]).real
        self._stiffness, self._tension = rates.T @ rates, rates.T @ (difference @ points * across).real

    def shifts(self, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The shifts that give the least bending plus weighted miss of the targets."""
        system = self._stiffness + np.diag(weights[2:])
        _, solution = cv2.solve(system, (weights * targets)[2:] - self._tension, flags=cv2.DECOMP_CHOLESKY)
        return np.concatenate([[0.0, 0.0], solution[:, 0]])
