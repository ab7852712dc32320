"""Image messages to and from RGB arrays. The only module that uses cv_bridge."""

import array
from collections.abc import Callable

import cv2
import numpy as np
from cv_bridge import CvBridge, CvBridgeError
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from lpr_agent.errors import LprError
from lpr_agent.nodes.base import SettingsNode

_BRIDGE = CvBridge()


def to_rgb(message: Image) -> np.ndarray:
    try:
        return _BRIDGE.imgmsg_to_cv2(message, "passthrough" if message.encoding == "rgb8" else "rgb8")
    except (CvBridgeError, cv2.error, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise LprError(f"cannot use a {message.width} x {message.height} {message.encoding} image: {error}") from None


def to_message(rgb: np.ndarray, header: Header) -> Image:
    height, width = rgb.shape[:2]
    pixels = array.array("B")  # the one type that a message takes without checking every byte
    pixels.frombytes(np.ascontiguousarray(rgb).data.cast("B"))
    return Image(header=header, height=height, width=width, encoding="rgb8", step=3 * width, data=pixels)


def subscribe_to_images(
    node: SettingsNode, topic: str, handle: Callable[[np.ndarray, Header], None], depth: int = 1
) -> None:
    """With a depth of 1, a slow node gets the newest frame and drops the rest. A bad frame is logged and skipped."""

    def receive(message: Image) -> None:
        try:
            handle(to_rgb(message), message.header)
        except LprError as error:
            node.complain(str(error))

    # A best-effort subscription hears every kind of publisher.
    node.create_subscription(Image, topic, receive, QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT))


class DebugImage:
    """A topic of annotated images, which are drawn only while someone subscribes."""

    def __init__(self, node: SettingsNode, topic: str) -> None:
        self._publisher = node.create_publisher(Image, topic, 1)

    def publish(self, header: Header, draw: Callable[[], np.ndarray]) -> None:
        if self._publisher.get_subscription_count():
            self._publisher.publish(to_message(draw(), header))
