"""Rendered frames in; the frames that the agent gets out."""

import sys
from collections import deque
from typing import Any

import numpy as np
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from lpr_agent.arena.effects import CameraEffects
from lpr_agent.arena.settings import EffectsSettings
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.images import subscribe_to_images, to_message


class CameraEffectsNode(SettingsNode[EffectsSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("camera_effects", EffectsSettings(), **options)
        self._effects = CameraEffects(self.settings)
        self._held: deque[Image] = deque(maxlen=100)
        self._frames = self.create_publisher(Image, "image_raw", 1)
        self._sent = self.create_publisher(Header, "arena/frame_sent", 10)
        subscribe_to_images(self, "arena/camera", self._on_frame)
        if self.settings.delay:
            self.create_timer(0.005, self._release)

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        if (frame := self._effects.apply(rgb, messages.seconds(header.stamp))) is not None:
            self._held.append(to_message(frame, Header(stamp=header.stamp, frame_id="camera")))
            self._release()

    def _release(self) -> None:
        delay = self.settings.delay
        while self._held and (not delay or self.now() >= messages.seconds(self._held[0].header.stamp) + delay):
            frame = self._held.popleft()
            self._sent.publish(frame.header)
            self._frames.publish(frame)


def main() -> int:
    return spin(CameraEffectsNode)


if __name__ == "__main__":
    sys.exit(main())
