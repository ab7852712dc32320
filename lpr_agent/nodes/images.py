"""Image topics, as RGB arrays."""

import array
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from lpr_agent.encoding import encode
from lpr_agent.errors import LprError
from lpr_agent.node_settings.wiring import CameraWiring
from lpr_agent.nodes.base import SettingsNode
from lpr_agent.vision.pixels import from_compressed, from_image

_JPEG_QUALITY = 90


def as_bytes(pixels: np.ndarray) -> array.array:
    """The one type that a message takes without checking every byte."""
    data = array.array("B")
    data.frombytes(np.ascontiguousarray(pixels).data.cast("B"))
    return data


def to_message(rgb: np.ndarray, header: Header) -> Image:
    height, width = rgb.shape[:2]
    return Image(header=header, height=height, width=width, encoding="rgb8", step=3 * width, data=as_bytes(rgb))


def to_compressed(rgb: np.ndarray, header: Header) -> CompressedImage:
    jpeg = encode(rgb, ".jpg", cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY)
    return CompressedImage(header=header, format="rgb8; jpeg compressed bgr8", data=array.array("B", jpeg))


def subscribe_to_images(
    node: SettingsNode,
    topic: str,
    handle: Callable[[np.ndarray, Header], None],
    depth: int = 1,
    wiring: CameraWiring = CameraWiring(),  # noqa: B008 - frozen
    refuse: Callable[[str], None] | None = None,
) -> str:
    """With a depth of 1, a slow node gets the newest frame and drops the rest. Returns the topic's full name.

    A frame that cannot be used is skipped, and `refuse` or else the log is told why.
    """
    compressed = wiring.image_transport == "compressed"

    def receive(message: Any) -> None:
        try:
            handle((from_compressed if compressed else from_image)(message), message.header)
        except LprError as error:
            (refuse or node.complain)(str(error))

    # As with image_transport, remapping the raw topic takes the compressed one along.
    kind, name = (CompressedImage, f"{node.resolve_topic_name(topic)}/compressed") if compressed else (Image, topic)
    qos = QoSProfile(depth=depth, reliability=ReliabilityPolicy[wiring.image_reliability.upper()])
    return node.create_subscription(kind, name, receive, qos).topic_name


class DebugImage:
    """A topic of annotated images, which are drawn only while someone subscribes."""

    def __init__(self, node: SettingsNode, topic: str) -> None:
        self._publisher = node.create_publisher(Image, topic, 1)

    def publish(self, header: Header, draw: Callable[[], np.ndarray]) -> None:
        if self._publisher.get_subscription_count():
            self._publisher.publish(to_message(draw(), header))
