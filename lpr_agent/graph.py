"""The nodes of a race and their wiring, written once for the launch files and the runner."""

import importlib
from dataclasses import dataclass
from typing import Any

from lpr_agent.settings import Settings

# The nodes' own names are relative. These are the competition's.
REMAPPINGS = {
    "image_raw": "/R1/pi_camera/image_raw",
    "cmd_vel": "/R1/cmd_vel",
    "license_plate": "/license_plate",
}
START, STOP = 0, -1  # the locations in a report that work the competition's timer


def remapping_arguments() -> list[str]:
    return [word for name, target in REMAPPINGS.items() for word in ("-r", f"{name}:={target}")]


@dataclass(frozen=True)
class NodeSpec:
    """The name is also the executable's, and the module's in lpr_agent.nodes."""

    name: str
    node_class: str
    settings_class: str
    reads_clock: bool = False  # the others go by stamps, and are spared the cost of /clock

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
    NodeSpec("referee", "RefereeNode", "arena.settings.RefereeSettings"),
    NodeSpec("traffic", "Traffic", "arena.settings.TrafficSettings"),
    NodeSpec("camera_effects", "CameraEffectsNode", "arena.settings.EffectsSettings", reads_clock=True),
)
AGENT = (
    NodeSpec("lane_driver", "LaneDriver", "driving.driver.DriverSettings", reads_clock=True),
    NodeSpec("hazard_detector", "HazardDetectorNode", "hazards.detector.HazardSettings", reads_clock=True),
    NodeSpec("safety_gate", "SafetyGate", "hazards.gate.GateSettings", reads_clock=True),
    NodeSpec("plate_extractor", "PlateExtractor", "panels.ExtractionSettings"),
    NodeSpec("plate_reader", "PlateReader", "node_settings.PlateReaderSettings"),
    NodeSpec("mission", "MissionNode", "driving.mission.MissionSettings"),
    NodeSpec("alpr_detector", "AlprDetector", "alpr.settings.ObserverSettings"),
)
