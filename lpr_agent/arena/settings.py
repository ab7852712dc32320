"""Parameters of the arena's nodes."""

from dataclasses import dataclass

from lpr_agent.arena.conditions import CONDITIONS
from lpr_agent.arena.referee import TIME_LIMIT_S
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.seeds import MAX_SEED
from lpr_agent.arena.traffic import PROFILES
from lpr_agent.settings import Settings, parameter


@dataclass(frozen=True)
class RaceSettings(Settings):
    seed: int = parameter(1, "Draws the plates, the traffic and the camera's noise", 0, MAX_SEED)
    robot: str = parameter("r1", "The simulated robot", choices=tuple(ROBOTS))


@dataclass(frozen=True)
class CourseSettings(RaceSettings):
    course: str = parameter("classic", "A shipped course's name, or a course file")


@dataclass(frozen=True)
class TrafficSettings(CourseSettings):
    traffic: str = parameter("fast", "The traffic's profile", choices=tuple(PROFILES))


@dataclass(frozen=True)
class RefereeSettings(CourseSettings):
    time_limit: float = parameter(TIME_LIMIT_S, "The race ends this long after its start, s", 1.0, 100_000.0)
    start_limit: float = parameter(240.0, "The race is void if it has not started by this time, s", 1.0, 1e9)


@dataclass(frozen=True)
class EffectsSettings(RaceSettings):
    conditions: str = parameter("day", "The light and the weather", choices=tuple(CONDITIONS))
    noise: float = parameter(0.007, "Standard deviation of the camera's noise, as a share of full scale", 0.0, 0.5)
    delay: float = parameter(0.0, "How long each frame of the front camera is held back, s", 0.0, 2.0)
    drop_share: float = parameter(0.0, "Share of frames that are lost", 0.0, 1.0)
    encoding: str = parameter("rgb8", "Of the front camera's frames", choices=("rgb8", "yuv422_yuy2"))
    row_padding: int = parameter(0, "Unused bytes at the end of each row", 0, 4096)
