"""Rendered frames in; the frames that the agent gets out."""

import sys
from collections import deque
from typing import Any

import numpy as np
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from lpr_agent.arena.effects import CameraEffects, packed, under_clouds
from lpr_agent.arena.robot import ROBOTS, rendered_lens
from lpr_agent.arena.settings import EffectsSettings
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.camera import camera_info_topic, to_camera_info
from lpr_agent.nodes.images import as_bytes, subscribe_to_images, to_compressed, to_message
from lpr_agent.vision.lens import Lens

_WATCHED_FRAMES, _TOLERATED_GAPS = 30, 5


class _CameraOutput:
    """The topics of one camera, as a camera's driver has them."""

    def __init__(self, node: SettingsNode, topic: str, lens: Lens) -> None:
        self._lens = lens
        self._raw = node.create_publisher(Image, topic, 1)
        self._compressed = node.create_publisher(CompressedImage, f"{self._raw.topic_name}/compressed", 1)
        self._info = node.create_publisher(CameraInfo, camera_info_topic(node, topic), 1)

    def publish(self, image: Image, rgb: np.ndarray) -> None:
        self._info.publish(to_camera_info(self._lens, image.header))
        self._raw.publish(image)
        if self._compressed.get_subscription_count():
            self._compressed.publish(to_compressed(rgb, image.header))


class CameraEffectsNode(SettingsNode[EffectsSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("camera_effects", EffectsSettings(), **options)
        name, robot = self.settings.robot, ROBOTS[self.settings.robot]
        self._effects = CameraEffects(self.settings)
        self._held: deque[tuple[np.ndarray, Header]] = deque(maxlen=100)
        self._arrivals: deque[float] = deque(maxlen=_WATCHED_FRAMES)
        self._front = _CameraOutput(self, "image_raw", robot.lens or rendered_lens(name))
        self._sent = self.create_publisher(Header, "arena/frame_sent", 10)
        subscribe_to_images(self, "arena/camera", self._on_frame)
        if robot.side_period_ms:
            self._side_effects = CameraEffects(self.settings)
            self._side = _CameraOutput(self, "side/image_raw", rendered_lens(name, "side_camera"))
            subscribe_to_images(self, "arena/side/camera", self._on_side_frame)
        if self.settings.delay:
            self.every(0.005, self._release)

    def _note_losses(self, stamp: float) -> None:
        self._arrivals.append(stamp)
        gaps = 1000 * np.diff(self._arrivals) > 1.5 * ROBOTS[self.settings.robot].frame_period_ms
        if gaps.sum() > _TOLERATED_GAPS:
            self.complain("many of Gazebo's frames do not arrive: lower real_time_factor, or let DDS use shared memory")

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        self._note_losses(messages.seconds(header.stamp))
        if (frame := self._effects.apply(rgb, messages.seconds(header.stamp))) is not None:
            self._held.append((frame, Header(stamp=header.stamp, frame_id="camera_optical_frame")))
            self._release()

    def _on_side_frame(self, rgb: np.ndarray, header: Header) -> None:
        stamp, header = messages.seconds(header.stamp), Header(stamp=header.stamp, frame_id="side_camera_optical_frame")
        if (frame := self._side_effects.apply(under_clouds(rgb, self.settings.seed, stamp), stamp)) is not None:
            self._side.publish(to_message(frame, header), frame)

    def _release(self) -> None:
        delay = self.settings.delay
        while self._held and (not delay or self.now() + 1e-6 >= self.time_of(self._held[0][1].stamp) + delay):
            self._publish(*self._held.popleft())

    def _publish(self, rgb: np.ndarray, header: Header) -> None:
        size = {"header": header, "height": rgb.shape[0], "width": rgb.shape[1]}
        rows = packed(rgb, self.settings.encoding, self.settings.row_padding)
        image = Image(**size, encoding=self.settings.encoding, step=rows.shape[1], data=as_bytes(rows))
        self._sent.publish(header)
        self._front.publish(image, rgb)


def main() -> int:
    return spin(CameraEffectsNode)


if __name__ == "__main__":
    sys.exit(main())
