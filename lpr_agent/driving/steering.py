"""PID steering in space rather than time, so that one set of gains suits every speed."""

import math
from dataclasses import dataclass

from lpr_agent.settings import Settings, parameter


@dataclass(frozen=True)
class SteeringSettings(Settings):
    LIVE = True

    kp: float = parameter(18.0, "Curvature for each metre of offset from the path, 1/m²", 0.0, 500.0)
    ki: float = parameter(5.0, "Curvature for the offset summed over distance, 1/m³", 0.0, 500.0)
    kd: float = parameter(6.5, "Curvature for each radian of heading error, 1/m", 0.0, 100.0)
    max_curvature: float = parameter(12.0, "Tightest turn while driving, 1/m", 0.1, 100.0)


@dataclass(frozen=True)
class SteeringTerms:
    """Curvatures, with left positive."""

    feed_forward: float = 0.0
    proportional: float = 0.0
    integral: float = 0.0
    derivative: float = 0.0
    total: float = 0.0


class SteeringPid:
    def __init__(self, settings: SteeringSettings) -> None:
        self.settings = settings
        self._integral = 0.0

    def reset(self) -> None:
        self._integral = 0.0

    def update(self, offset: float, heading_error: float, path_curvature: float, moved: float) -> SteeringTerms:
        """Errors are positive when the robot is left of the path, or heads left of it."""
        gains, limit = self.settings, self.settings.max_curvature
        if not math.isfinite(offset + heading_error + path_curvature + moved):
            return SteeringTerms()
        proportional, derivative = -gains.kp * offset, -gains.kd * math.sin(heading_error)
        integral = min(max(self._integral - gains.ki * offset * moved, -0.1 * limit), 0.1 * limit)
        others = path_curvature + proportional + derivative
        if abs(others + integral) < limit:  # no winding up while saturated
            self._integral = integral
        total = min(max(others + self._integral, -limit), limit)
        return SteeringTerms(path_curvature, proportional, self._integral, derivative, total)
