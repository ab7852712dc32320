"""The base's topic, `cmd_vel`, in whichever of its two types the base takes."""

import time
from collections.abc import Callable

from geometry_msgs.msg import Twist, TwistStamped
from std_msgs.msg import Header

from lpr_agent.motion import Command
from lpr_agent.nodes.base import SettingsNode
from lpr_agent.nodes.messages import ROBOT_FRAME, from_twist, to_twist

_TOPIC = "cmd_vel"


class VelocityPublisher:
    def __init__(self, node: SettingsNode, topic: str = _TOPIC) -> None:
        self._node, self._stamped = node, node.settings.enable_stamped_cmd_vel
        self._publisher = node.create_publisher(TwistStamped if self._stamped else Twist, topic, 1)

    def publish(self, command: Command) -> None:
        message = to_twist(command)
        if self._stamped:  # with the present time, since a base drops a command whose stamp is old
            header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=ROBOT_FRAME)
            message = TwistStamped(header=header, twist=message)
        self._publisher.publish(message)

    def stop_for_good(self) -> None:
        self.publish(Command())
        time.sleep(0.1)  # lets it leave before the publisher goes

    def mismatch(self) -> str:
        """Names any subscriber that wants the other type, and so hears nothing."""
        other, topic = "Twist" if self._stamped else "TwistStamped", self._publisher.topic_name
        deaf = {
            f"{info.node_namespace.rstrip('/')}/{info.node_name}"
            for info in self._node.get_subscriptions_info_by_topic(topic)
            if info.topic_type == f"geometry_msgs/msg/{other}"
        }
        remedy = f"set enable_stamped_cmd_vel to {str(not self._stamped).lower()}"
        return f"{', '.join(sorted(deaf))} takes {other} on {topic}: {remedy}" if deaf else ""


def subscribe_to_velocity(node: SettingsNode, handle: Callable[[Command], None]) -> None:
    kind = TwistStamped if node.settings.enable_stamped_cmd_vel else Twist
    node.create_subscription(kind, _TOPIC, lambda message: handle(from_twist(getattr(message, "twist", message))), 10)
