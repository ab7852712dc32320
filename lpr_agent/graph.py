"""The nodes of a race and their wiring, as the runner starts them. A test holds the launch files to the same."""

import importlib
from dataclasses import dataclass
from typing import Any

from lpr_agent.settings import Settings

START, STOP = 0, -1  # the locations in a report that work the competition's timer
# The nodes' own names are relative. These are each simulated robot's, and the first are the competition's.
_REMAPPINGS = {
    "r1": {"image_raw": "/R1/pi_camera/image_raw", "cmd_vel": "/R1/cmd_vel"},
    "turtle": {"image_raw": "/turtle/camera/image_raw", "cmd_vel": "/turtle/cmd_vel"},
    "warden": {
        "image_raw": "/warden/camera/image_raw",
        "side/image_raw": "/warden/side/image_raw",
        "cmd_vel": "/warden/cmd_vel",
    },
}


def remappings(robot: str = "r1") -> dict[str, str]:
    return {**_REMAPPINGS[robot], "license_plate": "/license_plate"}


def remapping_arguments(robot: str = "r1") -> list[str]:
    return [word for name, target in remappings(robot).items() for word in ("-r", f"{name}:={target}")]


@dataclass(frozen=True)
class NodeSpec:
    """The name is also the executable's, and the module's in lpr_agent.nodes."""

    name: str
    node_class: str
    settings_class: str
    reads_clock: bool = False  # the others go by stamps, and are spared the cost of /clock
    restarts: bool = True  # after it is killed
    sends_frames: bool = False

    @property
    def module(self) -> str:
        return f"lpr_agent.nodes.{self.name}"

    def defaults(self) -> Settings:
        module, _, name = self.settings_class.rpartition(".")
        return getattr(importlib.import_module(f"lpr_agent.{module}"), name)()

    def create(self, **options: Any) -> Any:
        return getattr(importlib.import_module(self.module), self.node_class)(**options)


# Lockstep serves the nodes in this order.
ARENA = (
    NodeSpec("referee", "RefereeNode", "arena.settings.RefereeSettings", restarts=False),
    NodeSpec("traffic", "Traffic", "arena.settings.TrafficSettings", restarts=False),
    NodeSpec(
        "camera_effects", "CameraEffectsNode", "arena.settings.EffectsSettings", reads_clock=True, sends_frames=True
    ),
)
AGENT = (
    NodeSpec("lane_driver", "LaneDriver", "node_settings.moving.LaneDriverSettings", reads_clock=True),
    NodeSpec("hazard_detector", "HazardDetectorNode", "node_settings.moving.HazardDetectorSettings", reads_clock=True),
    # A new gate would have forgotten an emergency stop, so the watchdog holds the robot instead.
    NodeSpec("safety_gate", "SafetyGate", "node_settings.moving.SafetyGateSettings", reads_clock=True, restarts=False),
    NodeSpec("watchdog", "Watchdog", "node_settings.moving.WatchdogSettings", reads_clock=True),
    NodeSpec("plate_extractor", "PlateExtractor", "node_settings.reading.PlateExtractorSettings"),
    NodeSpec("plate_reader", "PlateReader", "node_settings.reading.PlateReaderSettings"),
    NodeSpec("mission", "MissionNode", "driving.mission.MissionSettings", restarts=False),
    NodeSpec("alpr_detector", "AlprDetector", "node_settings.reading.AlprDetectorSettings"),
)
# A patrol adds these to the arena and to the agent.
STREET = NodeSpec("street", "StreetNode", "arena.settings.CourseSettings", restarts=False)
PATROL = (
    NodeSpec("vehicle_identifier", "VehicleIdentifier", "node_settings.patrolling.VehicleIdentifierSettings"),
    NodeSpec("patrol_log", "PatrolLogNode", "node_settings.patrolling.PatrolLogSettings"),
)
# A street has no panels, and the identifier reads its plates.
_PLATE_NODES = ("plate_extractor", "plate_reader", "alpr_detector")
PATROLLING = (*(spec for spec in AGENT if spec.name not in _PLATE_NODES), *PATROL)
# These need tf2 and vision_msgs, which only a full ROS install has, so only the launch files start them.
LAUNCH_ONLY = (
    NodeSpec("tf_broadcaster", "TfBroadcaster", "node_settings.moving.TfBroadcasterSettings"),
    NodeSpec("detection_publisher", "DetectionPublisher", "settings.Settings"),
)
SIMULATOR = (*ARENA, STREET)
EVERY_NODE = (*AGENT, *PATROL, *LAUNCH_ONLY, *SIMULATOR)
