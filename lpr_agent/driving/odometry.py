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
_MIN_POINTS, _MAX_POINTS = 20, 250
_POOR_FIT = 0.025  # mean squared difference
_SHARES_OBEYED = np.linspace(0, 0.8, 5)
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
        if not math.isfinite(speed + turn_rate):  # others may publish on the base's topic too
            return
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
        alignment = _Alignment(lines, previous)
        expected = np.array([predicted.x / cell, predicted.y / cell, predicted.yaw])
        motion = alignment.refine(expected)
        if _POOR_FIT < (misfit := alignment.misfit(motion)) < math.inf:
            # The base may not have obeyed: it was not yet listening, or is held.
            lesser = min((share * expected for share in _SHARES_OBEYED), key=alignment.misfit)
            if alignment.misfit(lesser := alignment.refine(lesser)) < misfit / 3:
                motion = lesser
        return Pose(float(motion[0]) * cell, float(motion[1]) * cell, float(motion[2]))


class _Alignment:
    """Compares two images of the lines under a motion: ahead and left in cells, then the turn."""

    def __init__(self, lines: np.ndarray, previous: np.ndarray) -> None:
        slope_x, slope_y = (cv2.Sobel(lines, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
        edges = np.flatnonzero(np.abs(slope_x) + np.abs(slope_y) > 0.06)
        rows, columns = np.divmod(edges[:: len(edges) // _MAX_POINTS + 1], lines.shape[1])
        self._previous, self._middle, self._values = previous, len(lines) // 2, lines[rows, columns]
        self._points = points = (columns + 1j * (rows - self._middle)).astype(np.complex64)
        slope_x, slope_y = slope_x[rows, columns], slope_y[rows, columns]
        self._jacobian = np.stack([slope_x, slope_y, points.real * slope_y - points.imag * slope_x], axis=1)

    def misfit(self, motion: np.ndarray) -> float:
        errors = self._errors(*motion.tolist()) if len(self._points) else self._values
        errors = errors[np.isfinite(errors)]
        return float(errors @ errors) / len(errors) if len(errors) >= _MIN_POINTS else math.inf

    def refine(self, guess: np.ndarray) -> np.ndarray:
        """Gauss-Newton, held to the guess by a prior."""
        if len(self._points) < _MIN_POINTS:
            return guess
        slip = 0.03 * math.hypot(*guess[:2]) + 0.1
        prior = np.diag(0.03 / np.array([slip, slip + 0.2, 0.03]) ** 2)
        inverse = cv2.invert(self._jacobian.T @ self._jacobian + prior)[1]
        gain, pull = inverse @ self._jacobian.T, inverse @ prior
        x, y, yaw = guess.tolist()
        for _ in range(_ITERATIONS):
            errors = self._errors(x, y, yaw)
            errors[np.isnan(errors)] = 0
            ahead, left, angle = (gain @ errors + pull @ (guess - (x, y, yaw))).tolist()
            step = complex(ahead, left) * cmath.exp(1j * yaw)
            x, y, yaw = x + step.real, y + step.imag, yaw + angle
            if abs(step) + _NEAR_CELLS * abs(angle) < 0.1:
                break
        return np.array([x, y, yaw])

    def _errors(self, x: float, y: float, yaw: float) -> np.ndarray:
        """NaN where the last frame did not show the ground."""
        there = (self._points * cmath.exp(1j * yaw) + complex(x, y + self._middle)).view(np.float32).reshape(1, -1, 2)
        return self._values - cv2.remap(self._previous, there, None, cv2.INTER_LINEAR, borderValue=(np.nan,))[0]  # type: ignore[call-overload]
