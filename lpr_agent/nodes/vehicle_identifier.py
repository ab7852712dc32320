"""The side camera's frames in; one sighting of each vehicle that the robot passes out, and each empty bay."""

import functools
import os
import sys
from typing import Any

import numpy as np
from std_msgs.msg import Header, String

from lpr_agent.alpr import Alpr
from lpr_agent.node_settings.patrolling import VehicleIdentifierSettings
from lpr_agent.nodes.base import BACKLOG, SettingsNode, spin
from lpr_agent.nodes.health import Health
from lpr_agent.nodes.images import DebugImage, subscribe_to_images
from lpr_agent.nodes.messages import seconds, to_json
from lpr_agent.nodes.sign_reading import SignReader
from lpr_agent.vehicles import EmptyBay, EmptyBays, Inspector, PassingVehicles, Sighting
from lpr_agent.vehicles.picture import with_boxes


class VehicleIdentifier(SettingsNode[VehicleIdentifierSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("vehicle_identifier", VehicleIdentifierSettings(), **options)
        settings = self.settings
        read = functools.partial(Alpr(settings.plates.alpr()).read, thorough=False)  # the frames vote instead
        read_sign = SignReader(settings.plates.alpr()).read
        self._passing = PassingVehicles(Inspector(settings.vehicles), read, settings.passing, read_sign)
        self._bays = EmptyBays(read_sign, settings.passing)
        self._sightings = self.create_publisher(String, "vehicles/sightings", BACKLOG)
        self._empty_bays = self.create_publisher(String, "vehicles/empty_bays", BACKLOG)
        self._picture = DebugImage(self, "vehicles/image")
        self._health = Health(self, timed=True)
        subscribe_to_images(self, "side/image_raw", self._on_frame, wiring=settings, refuse=self._health.refuse)

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        with self._health.handling(), self._health.timing(header):
            sightings = self._passing.update(rgb, time := seconds(header.stamp) or self.now())
            empty_bays = self._bays.update(rgb, time, self._passing.boxes)
        self._health.say("running")
        self._announce(sightings, empty_bays)
        self._picture.publish(header, lambda: with_boxes(rgb, self._passing.boxes))

    def _announce(self, sightings: list[Sighting], empty_bays: list[EmptyBay]) -> None:
        for empty in empty_bays:
            self._empty_bays.publish(to_json(empty.record()))
        for sighting in sightings:
            self._sightings.publish(to_json(sighting.record()))

    def finish(self) -> None:
        self._announce(self._passing.finish(), self._bays.finish())


def main() -> int:
    os.nice(5)  # it gives way to the nodes that steer
    return spin(VehicleIdentifier)


if __name__ == "__main__":
    sys.exit(main())
