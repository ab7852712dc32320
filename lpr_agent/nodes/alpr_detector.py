"""Camera frames in; the number plates in them, and one event for each passing vehicle, out."""

import math
import os
import sys
from typing import Any

import numpy as np
from rclpy.time import Time
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String

from lpr_agent.alpr import Alpr, Passage, PlateTracker
from lpr_agent.alpr.pipeline import plate_records
from lpr_agent.node_settings.reading import AlprDetectorSettings
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.health import Health
from lpr_agent.nodes.images import DebugImage, subscribe_to_images, to_message
from lpr_agent.nodes.messages import seconds, to_json
from lpr_agent.reading.annotation import annotated


class AlprDetector(SettingsNode[AlprDetectorSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("alpr_detector", AlprDetectorSettings(), **options)
        self._tracker = PlateTracker(Alpr(self.settings), self.settings.tracking)
        self._last_s, self._frame_id = -math.inf, ""
        self._plates = self.create_publisher(String, "alpr/plates", 10)
        self._passages = self.create_publisher(String, "alpr/passages", 100)
        self._crops = self.create_publisher(Image, "alpr/passages/image", 10)
        self._picture = DebugImage(self, "alpr/image")
        self._health = Health(self)
        subscribe_to_images(self, "image_raw", self._on_frame, wiring=self.settings, refuse=self._health.refuse)

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        time_s = seconds(header.stamp) or self.now()  # some publishers leave the stamp at zero
        if 0 < (time_s - self._last_s) * self.settings.max_rate_hz < 0.999:
            return
        self._last_s, self._frame_id = time_s, header.frame_id
        with self._health.handling():
            passages = self._tracker.update(rgb, time_s)
        self._health.say("running")
        found = plate_records(self._tracker.visible)
        self._plates.publish(to_json({"header": _as_json(header), **found}))
        self._picture.publish(header, lambda: annotated(rgb, found))
        self._announce(passages)

    def _announce(self, passages: list[Passage]) -> None:
        for passage in passages:
            header = Header(stamp=Time(nanoseconds=round(passage.best_s * 1e9)).to_msg(), frame_id=self._frame_id)
            self._passages.publish(to_json({"header": _as_json(header), **passage.record()}))
            self._crops.publish(to_message(passage.crop, header))

    def finish(self) -> None:
        self._announce(self._tracker.finish())


def _as_json(header: Header) -> dict[str, Any]:
    return {"stamp": {"sec": header.stamp.sec, "nanosec": header.stamp.nanosec}, "frame_id": header.frame_id}


def main() -> int:
    os.nice(10)  # an observer, which gives way to the nodes that steer
    return spin(AlprDetector)


if __name__ == "__main__":
    sys.exit(main())
