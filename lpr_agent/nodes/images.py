"""Image topics, as RGB arrays."""

import array
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from rclpy.clock import Clock, ClockType
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from lpr_agent.encoding import encode
from lpr_agent.errors import LprError
from lpr_agent.node_settings.wiring import CameraWiring
from lpr_agent.nodes.base import SettingsNode
from lpr_agent.vision.pixels import from_compressed, from_image

_JPEG_QUALITY = 90
_MATCHING_PERIOD_S = 0.25
_OUR_OWN = CameraWiring(image_reliability="reliable")  # one lost fragment would lose a best-effort frame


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
    wiring: CameraWiring = _OUR_OWN,
    refuse: Callable[[str], None] | None = None,
) -> str:
    """With a depth of 1, a slow node gets the newest frame and drops the rest. Returns the topic's full name.

    A frame that cannot be used is skipped, and `refuse` or else the log is told why.
    """
    compressed = wiring.image_transport == "compressed"
    # As with image_transport, remapping the raw topic takes the compressed one along.
    kind, name = (CompressedImage, f"{node.resolve_topic_name(topic)}/compressed") if compressed else (Image, topic)

    def receive(message: Any) -> None:
        try:
            handle((from_compressed if compressed else from_image)(message), message.header)
        except LprError as error:
            (refuse or node.complain)(str(error))

    def subscribe(reliable: bool) -> Subscription:
        reliability = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        return node.create_subscription(kind, name, receive, QoSProfile(depth=depth, reliability=reliability))

    subscription = subscribe(wiring.image_reliability == "reliable")

    def match_publishers() -> None:
        """ROS's own BEST_AVAILABLE looks only once, and so would miss a camera that starts after the node."""
        nonlocal subscription
        offers = {info.qos_profile.reliability for info in node.get_publishers_info_by_topic(subscription.topic_name)}
        reliable = offers == {ReliabilityPolicy.RELIABLE}
        if offers and reliable != (subscription.qos_profile.reliability == ReliabilityPolicy.RELIABLE):
            node.destroy_subscription(subscription)
            subscription = subscribe(reliable)

    if wiring.image_reliability == "best_available":
        node.create_timer(_MATCHING_PERIOD_S, match_publishers, clock=Clock(clock_type=ClockType.STEADY_TIME))
    return subscription.topic_name


class DebugImage:
    """A topic of annotated images, which are drawn only while someone subscribes."""

    def __init__(self, node: SettingsNode, topic: str) -> None:
        self._publisher = node.create_publisher(Image, topic, 1)

    def publish(self, header: Header, draw: Callable[[], np.ndarray]) -> None:
        if self._publisher.get_subscription_count():
            self._publisher.publish(to_message(draw(), header))
