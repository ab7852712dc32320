"""Parameters of the nodes that move and stop the robot."""

from dataclasses import dataclass

from lpr_agent.driving.driver import DriverSettings
from lpr_agent.hazards.detector import HazardSettings
from lpr_agent.hazards.gate import GateSettings
from lpr_agent.node_settings.wiring import BaseWiring, CameraWiring
from lpr_agent.settings import Settings, parameter
from lpr_agent.vision.frames import FrameSettings


@dataclass(frozen=True)
class LaneDriverSettings(BaseWiring, CameraWiring, DriverSettings):
    frames: FrameSettings = FrameSettings()


@dataclass(frozen=True)
class HazardDetectorSettings(CameraWiring, HazardSettings):
    frames: FrameSettings = FrameSettings()


@dataclass(frozen=True)
class SafetyGateSettings(BaseWiring, GateSettings):
    pass


@dataclass(frozen=True)
class WatchdogSettings(BaseWiring):
    silence: float = parameter(0.4, "With `cmd_vel` silent for this long, the watchdog publishes zeros, s", 0.1, 10.0)


@dataclass(frozen=True)
class TfBroadcasterSettings(Settings):
    below_base: bool = parameter(
        True,
        "Whether `lane_odom` is the child of `base_link`, which leaves the place of its parent to the base's `odom`. "
        "The simulated robots have no `odom`, and so set this to false",
    )
