"""Rectified panels in; each bay's plate out, once the frames agree on it."""

import dataclasses
import sys
from typing import Any

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String

from lpr_agent.node_settings.reading import PlateReaderSettings
from lpr_agent.node_settings.wiring import CameraWiring
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.health import Health
from lpr_agent.nodes.images import subscribe_to_images, to_message
from lpr_agent.panels import PanelReader, PlateVoter


class PlateReader(SettingsNode[PlateReaderSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("plate_reader", PlateReaderSettings(), **options)
        self._reader, self._voter = PanelReader(self.settings.reading), PlateVoter(self.settings.voting)
        self._sharpest: dict[int, float] = {}
        self._last_seen: dict[int, float] = {}
        self._verdicts = self.create_publisher(String, "panels/plates", 20)
        self._crops = self.create_publisher(Image, "panels/best", 10)
        self._health = Health(self, timed=True)
        subscribe_to_images(self, "panels/rectified", self._on_panel, depth=10, wiring=CameraWiring())

    def _on_panel(self, panel: np.ndarray, header: Header) -> None:
        with self._health.handling(), self._health.timing(header):
            read = self._reader.read(panel)
            if read.bay is not None and self.settings.memory:
                self._forget_if_long_unseen(read.bay, messages.seconds(header.stamp))
            verdict = self._voter.update(read)
        if verdict:
            self._verdicts.publish(
                messages.to_json({"stamp": messages.seconds(header.stamp), **dataclasses.asdict(verdict)})
            )
        if read.legible and read.bay is not None and read.sharpness > self._sharpest.get(read.bay, 0.0):
            self._sharpest[read.bay] = read.sharpness
            self._crops.publish(to_message(panel, Header(stamp=header.stamp, frame_id=f"bay_{read.bay}")))

    def _forget_if_long_unseen(self, bay: int, time: float) -> None:
        for other in [key for key, seen in self._last_seen.items() if abs(time - seen) > self.settings.memory]:
            self._voter.forget(other)
            self._sharpest.pop(other, None)
            del self._last_seen[other]
        self._last_seen[bay] = time


def main() -> int:
    return spin(PlateReader)


if __name__ == "__main__":
    sys.exit(main())
