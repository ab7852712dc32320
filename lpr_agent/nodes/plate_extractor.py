"""Camera frames in; each parked car's panel, rectified, out."""

import sys
from typing import Any

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from lpr_agent.node_settings.reading import PlateExtractorSettings
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.health import Health
from lpr_agent.nodes.images import DebugImage, subscribe_to_images, to_message
from lpr_agent.panels import Panel, PanelExtractor
from lpr_agent.vision.balance import Balancer
from lpr_agent.vision.drawing import YELLOW, Sketch


class PlateExtractor(SettingsNode[PlateExtractorSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("plate_extractor", PlateExtractorSettings(), **options)
        self._balancer, self._extractor = Balancer(self.settings.view), PanelExtractor(self.settings)
        self._panels = self.create_publisher(Image, "panels/rectified", 10)
        self._health = Health(self, timed=True)
        self._picture = DebugImage(self, "panels/image")
        subscribe_to_images(self, "image_raw", self._on_frame, wiring=self.settings, refuse=self._health.refuse)

    def retune(self) -> None:
        self._balancer.settings, self._extractor.settings = self.settings.view, self.settings

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        with self._health.handling(), self._health.timing(header):
            panels = self._extractor.extract(*self._balancer.balanced(rgb))
        self._health.say("running")
        for panel in panels:
            self._panels.publish(to_message(panel.image, header))
        self._picture.publish(header, lambda: _draw(rgb, panels))


def _draw(rgb: np.ndarray, panels: list[Panel]) -> np.ndarray:
    sketch = Sketch(rgb)
    for panel in panels:
        sketch.outline(panel.corners, YELLOW)
    return sketch.image


def main() -> int:
    return spin(PlateExtractor)


if __name__ == "__main__":
    sys.exit(main())
