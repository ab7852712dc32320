"""The robot's size and its limits, which the driver plans within and the gate enforces."""

import math
from dataclasses import dataclass

from lpr_agent.settings import Settings, parameter


@dataclass(frozen=True)
class LimitSettings(Settings):
    LIVE = True

    max_speed: float = parameter(1.6, "Top speed, m/s", 0.01, 10.0)
    acceleration: float = parameter(4.5, "Hardest acceleration, m/s²", 0.05, 20.0)
    braking: float = parameter(
        1.4, "Planned braking, m/s². The competition's robot rocks forward above 1.5", 0.05, 20.0
    )
    cornering: float = parameter(3.8, "Hardest sideways acceleration, m/s²", 0.05, 20.0)

    def approach_speed(self, distance: float, final_speed: float = 0.0, delay: float = 0.0) -> float:
        """The highest speed from which braking, begun after the delay, reaches the final speed in the distance."""
        if distance <= 0:
            return final_speed
        lag = self.braking * delay
        return max(final_speed, math.sqrt(lag**2 + final_speed**2 + 2 * self.braking * distance) - lag)

    def travel_time(self, distance: float, speed: float, cruise: float) -> float:
        """How long a distance takes from `speed`, accelerating to `cruise`."""
        speed = min(speed, cruise)
        reached = min(cruise, math.sqrt(speed**2 + 2 * self.acceleration * max(distance, 0.0)))
        run_up = (reached**2 - speed**2) / (2 * self.acceleration)
        return (reached - speed) / self.acceleration + max(0.0, distance - run_up) / cruise


@dataclass(frozen=True)
class BodySettings(Settings):
    front: float = parameter(0.058, "From the point that the robot turns about to its front, m", 0.0, 5.0)
    rear: float = parameter(0.113, "From that point to its rear, m", 0.0, 5.0)
    half_width: float = parameter(0.085, "Half of its width, m", 0.01, 2.0)

    @property
    def swing(self) -> float:
        """The radius that it sweeps when it turns on the spot, with a little to spare."""
        return 1.1 * math.hypot(max(self.front, self.rear), self.half_width)


@dataclass(frozen=True)
class Command:
    speed: float = 0.0
    turn_rate: float = 0.0
