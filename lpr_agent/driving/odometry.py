"""How the robot has moved: predicted from its commands, and corrected by the lines that it sees."""

import cmath
import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from lpr_agent.geometry import Pose
from lpr_agent.motion import Command
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.ground import Surface

_NEAR_CELLS = 60  # farther lines are too coarse to track
_BLUR_CELLS = 1.5
_MAX_POINTS = 250
_ITERATIONS = 7


@dataclass(frozen=True)
class BaseSettings(Settings):
    turn_efficiency: float = parameter(0.93, "Share of the commanded turn rate that the base achieves", 0.2, 1.5)
    response_time: float = parameter(0.028, "Time from a command to its effect, s", 0.0, 0.5)


class CommandHistory:
    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        self._commands = deque([(-math.inf, 0.0, 0.0)], maxlen=200)

    @property
    def speed(self) -> float:
        return self._commands[-1][1]

    @property
    def latest(self) -> Command:
        """With the turn rate that the base achieves."""
        return Command(*self._commands[-1][1:])

    def record(self, time: float, speed: float, turn_rate: float) -> None:
        while self._commands and self._commands[-1][0] >= time:
            self._commands.pop()
        self._commands.append((time, speed, turn_rate * self._settings.turn_efficiency))

    def predict(self, pose: Pose, start: float, end: float) -> Pose:
        """Where a robot at `pose` at the start is at the end."""
        arcs, until = [], end
        for time, speed, turn_rate in reversed(self._commands):
            since = max(time + self._settings.response_time, start)
            if since < until:
                arcs.append((speed * (until - since), turn_rate * (until - since)))
                until = since
            if since == start:
                break
        for distance, turn in reversed(arcs):
            pose = pose.driven(distance, turn)
        return pose


class LineOdometry:
    """Aligns each top view's lines with the last one's. Along a plain straight, the prediction stands."""

    def __init__(self) -> None:
        self._previous: np.ndarray | None = None

    def update(self, surfaces: np.ndarray, cell: float, predicted: Pose) -> Pose:
        """The motion since the last frame, in that frame."""
        middle = len(surfaces) // 2
        near = surfaces[max(0, middle - _NEAR_CELLS) : middle + _NEAR_CELLS + 1, :_NEAR_CELLS]
        lines = cv2.GaussianBlur((near == Surface.LINE.value).astype(np.float32), (7, 7), _BLUR_CELLS)
        seen = cv2.morphologyEx((near > 0).view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        lines[cv2.erode(seen, np.ones((5, 5), np.uint8), borderValue=(0,)) == 0] = np.nan
        previous, self._previous = self._previous, lines
        if previous is None or previous.shape != lines.shape:
            return predicted
        x, y, yaw = _align(lines, previous, np.array([predicted.x / cell, predicted.y / cell, predicted.yaw]))
        return Pose(x * cell, y * cell, yaw)


def _align(lines: np.ndarray, previous: np.ndarray, predicted: np.ndarray) -> list[float]:
    """Gauss-Newton on the difference of the two images, held to the prediction by a prior. Lengths are in cells."""
    slope_x, slope_y = (cv2.Sobel(lines, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    edges = np.flatnonzero(np.abs(slope_x) + np.abs(slope_y) > 0.06)
    if len(edges) < 20:
        return predicted.tolist()
    rows, columns = np.divmod(edges[:: len(edges) // _MAX_POINTS + 1], lines.shape[1])
    middle = len(lines) // 2
    points = (columns + 1j * (rows - middle)).astype(np.complex64)
    values, slope_x, slope_y = lines[rows, columns], slope_x[rows, columns], slope_y[rows, columns]
    jacobian = np.stack([slope_x, slope_y, points.real * slope_y - points.imag * slope_x], axis=1)
    slip = 0.03 * math.hypot(*predicted[:2]) + 0.1
    prior = np.diag(0.03 / np.array([slip, slip + 0.2, 0.03]) ** 2)
    inverse = cv2.invert(jacobian.T @ jacobian + prior)[1]
    gain, pull = inverse @ jacobian.T, inverse @ prior
    x, y, yaw = predicted.tolist()
    for _ in range(_ITERATIONS):
        turn = cmath.exp(1j * yaw)
        there = (points * turn + complex(x, y + middle)).view(np.float32).reshape(1, -1, 2)
        errors = values - cv2.remap(previous, there, None, cv2.INTER_LINEAR, borderValue=(np.nan,))[0]  # type: ignore[call-overload]
        errors[np.isnan(errors)] = 0
        ahead, left, angle = (gain @ errors + pull @ (predicted - (x, y, yaw))).tolist()
        step = complex(ahead, left) * turn
        x, y, yaw = x + step.real, y + step.imag, yaw + angle
        if abs(step) + _NEAR_CELLS * abs(angle) < 0.1:
            break
    return [x, y, yaw]
