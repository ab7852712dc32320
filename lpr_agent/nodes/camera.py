"""The camera as the nodes that move the robot take it: calibrated, and only its frames that are fit to drive by."""

from collections.abc import Callable

import numpy as np
from rclpy.qos import ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header

from lpr_agent.errors import LprError
from lpr_agent.nodes.base import SettingsNode
from lpr_agent.nodes.health import Health
from lpr_agent.nodes.images import subscribe_to_images
from lpr_agent.nodes.messages import seconds
from lpr_agent.vision.frames import FrameGuard
from lpr_agent.vision.lens import Lens

_LOSSY = "; DDS may be losing them: make the camera reliable, or give its driver config/fastdds.xml"


def camera_info_topic(node: SettingsNode, image_topic: str = "image_raw") -> str:
    """Beside the image's topic, as ROS has it."""
    return f"{node.resolve_topic_name(image_topic).rpartition('/')[0]}/camera_info"


def to_camera_info(lens: Lens, header: Header) -> CameraInfo:
    (width, height), matrix = lens.size, lens.matrix
    matrices = {"k": matrix.ravel(), "r": np.eye(3).ravel(), "p": (matrix @ np.eye(3, 4)).ravel()}
    distortion = {"distortion_model": lens.model, "d": list(map(float, lens.distortion))}
    return CameraInfo(header=header, width=width, height=height, **matrices, **distortion)


class CameraInput:
    """A frame that is refused gets no answer, so the gate soon stops the robot. Diagnostics say why."""

    def __init__(self, node: SettingsNode, health: Health, handle: Callable[[np.ndarray, Header], None]) -> None:
        self._node, self._health, self._handle = node, health, handle
        self._guard = FrameGuard(node.settings.frames)
        self._arrived = node.now()
        self._info: tuple | None = None
        self._info_fault = ""
        self.calibration: Lens | None = None
        node.create_subscription(CameraInfo, camera_info_topic(node), self._on_info, qos_profile_sensor_data)
        self._topic = subscribe_to_images(node, "image_raw", self._on_frame, wiring=node.settings, refuse=self._refuse)
        node.every(node.settings.frames.silence / 2, self._check_for_silence)

    def _on_info(self, info: CameraInfo) -> None:
        window = (info.width, info.height, info.roi, info.binning_x, info.binning_y)
        fields = (*window, list(info.k), info.distortion_model, list(info.d))
        if fields != self._info:
            self._info, self._info_fault = fields, ""
            try:
                self.calibration = Lens.from_camera_info(info)
            except LprError as error:
                self._info_fault = str(error)

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        node = self._node
        self._arrived = node.now()
        if not seconds(header.stamp):  # some publishers leave it at zero
            header.stamp = node.get_clock().now().to_msg()
        if self._info_fault:
            raise LprError(self._info_fault)
        with self._health.handling():
            if self._guard.check(rgb, node.time_of(header.stamp), self._arrived):
                self._health.warn(self._guard.warning)
                self._handle(rgb, header)

    def _refuse(self, problem: str) -> None:
        self._arrived = self._node.now()
        self._health.refuse(problem)

    def _check_for_silence(self) -> None:
        if self._node.now() - self._arrived > self._node.settings.frames.silence:
            cameras = self._node.get_publishers_info_by_topic(self._topic)
            lossy = any(camera.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for camera in cameras)
            self._health.refuse(f"the camera is silent: no frames on {self._topic}{_LOSSY * lossy}")
