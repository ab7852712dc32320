"""Rendered frames in; the frames that the agent gets out."""

import sys
from collections import deque
from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from lpr_agent.arena.effects import CameraEffects, packed, under_clouds
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.settings import EffectsSettings
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.camera import camera_info_topic, to_camera_info
from lpr_agent.nodes.images import as_bytes, subscribe_to_images, to_compressed, to_message


class CameraEffectsNode(SettingsNode[EffectsSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("camera_effects", EffectsSettings(), **options)
        self._effects, self._optics = CameraEffects(self.settings), ROBOTS[self.settings.robot].optics
        self._held: deque[tuple[np.ndarray, Header]] = deque(maxlen=100)
        self._frames = self.create_publisher(Image, "image_raw", 1)
        self._compressed = self.create_publisher(CompressedImage, f"{self._frames.topic_name}/compressed", 1)
        self._info = self.create_publisher(CameraInfo, camera_info_topic(self), 1) if self._optics else None
        self._sent = self.create_publisher(Header, "arena/frame_sent", 10)
        subscribe_to_images(self, "arena/camera", self._on_frame)
        if ROBOTS[self.settings.robot].side_period_ms:
            self._side_effects = CameraEffects(self.settings)
            self._side_frames = self.create_publisher(Image, "side/image_raw", 1)
            self._side_compressed = self.create_publisher(
                CompressedImage, f"{self._side_frames.topic_name}/compressed", 1
            )
            subscribe_to_images(self, "arena/side/camera", self._on_side_frame)
        if self.settings.delay:
            self.every(0.005, self._release)

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        if (frame := self._effects.apply(rgb, messages.seconds(header.stamp))) is not None:
            self._held.append((frame, Header(stamp=header.stamp, frame_id="camera")))
            self._release()

    def _on_side_frame(self, rgb: np.ndarray, header: Header) -> None:
        stamp, header = messages.seconds(header.stamp), Header(stamp=header.stamp, frame_id="side_camera")
        if (frame := self._side_effects.apply(under_clouds(rgb, self.settings.seed, stamp), stamp)) is not None:
            self._side_frames.publish(to_message(frame, header))
            if self._side_compressed.get_subscription_count():
                self._side_compressed.publish(to_compressed(frame, header))

    def _release(self) -> None:
        delay = self.settings.delay
        while self._held and (not delay or self.now() + 1e-6 >= self.time_of(self._held[0][1].stamp) + delay):
            self._publish(*self._held.popleft())

    def _publish(self, rgb: np.ndarray, header: Header) -> None:
        size = {"header": header, "height": rgb.shape[0], "width": rgb.shape[1]}
        rows = packed(rgb, self.settings.encoding, self.settings.row_padding)
        image = Image(**size, encoding=self.settings.encoding, step=rows.shape[1], data=as_bytes(rows))
        if self._info and self._optics:
            self._info.publish(to_camera_info(self._optics.lens, header))
        self._sent.publish(header)
        self._frames.publish(image)
        if self._compressed.get_subscription_count():
            self._compressed.publish(to_compressed(rgb, header))


def main() -> int:
    return spin(CameraEffectsNode)


if __name__ == "__main__":
    sys.exit(main())
