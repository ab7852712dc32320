"""Conversions between the algorithms' values and standard messages."""

import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import PoseStamped, TransformStamped, Twist
from nav_msgs.msg import Odometry, Path
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Range
from std_msgs.msg import Header, String

from lpr_agent.geometry import Polyline, Pose
from lpr_agent.motion import Command
from lpr_agent.nodes.base import SettingsNode
from lpr_agent.nodes.base import seconds as seconds

ODOMETRY_FRAME, ROBOT_FRAME = "lane_odom", "base_link"  # `odom` is the base's own, by REP 105


def to_twist(command: Command) -> Twist:
    twist = Twist()
    twist.linear.x, twist.angular.z = float(command.speed), float(command.turn_rate)
    return twist


def from_twist(twist: Twist) -> Command:
    return Command(twist.linear.x, twist.angular.z)


def set_pose(message: PoseMessage, pose: Pose) -> None:
    message.position.x, message.position.y = float(pose.x), float(pose.y)
    message.orientation.z, message.orientation.w = math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)


def from_pose(message: PoseMessage) -> Pose:
    q = message.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
    return Pose(message.position.x, message.position.y, yaw)


def tilt(message: PoseMessage) -> float:
    """The angle between the body's vertical and the world's."""
    return math.acos(max(-1.0, 1 - 2 * (message.orientation.x**2 + message.orientation.y**2)))


def to_path(poses: list[Pose], header: Header) -> Path:
    path = Path(header=header, poses=[PoseStamped(header=header) for _ in poses])
    for message, pose in zip(path.poses, poses, strict=True):
        set_pose(message.pose, pose)
    return path


def poses_along(line: Polyline | None) -> list[Pose]:
    """Every other point, which is fine enough for a path and halves the cost of its message."""
    if line is None:
        return []
    steps = np.gradient(line.points, axis=0)
    poses = np.column_stack([line.points, np.arctan2(steps[:, 1], steps[:, 0])])
    return [Pose(*pose) for pose in poses[(len(poses) - 1) % 2 :: 2].tolist()]


def from_path(path: Path) -> Polyline | None:
    points = np.array([(item.pose.position.x, item.pose.position.y) for item in path.poses])
    return Polyline(points) if len(points) > 1 and np.isfinite(points).all() else None


def to_transform(odometry: Odometry, inverse: bool) -> TransformStamped:
    parent, child, pose = odometry.header.frame_id, odometry.child_frame_id, from_pose(odometry.pose.pose)
    if inverse:
        x, y = pose.to_local(np.zeros(2)).tolist()
        parent, child, pose = child, parent, Pose(x, y, -pose.yaw)
    set_pose(placed := PoseMessage(), pose)
    message = TransformStamped(header=Header(stamp=odometry.header.stamp, frame_id=parent), child_frame_id=child)
    message.transform.translation.x, message.transform.translation.y = placed.position.x, placed.position.y
    message.transform.rotation = placed.orientation
    return message


def to_range(distance: float, header: Header) -> Range:
    return Range(header=header, max_range=math.inf, range=max(float(distance), 0.0))


def from_range(message: Range) -> float:
    """By REP 117: -inf is too near to measure, +inf is clear, and a reading outside the limits is as invalid as NaN."""
    if math.isinf(message.range):
        return max(message.range, 0.0)
    states_limits = bool(message.min_range or message.max_range)
    return math.nan if states_limits and not message.min_range <= message.range <= message.max_range else message.range


def to_json(value: Any) -> String:
    return String(data=json.dumps(value))


def subscribe_to_json(node: SettingsNode, topic: str, handle: Callable[[Any], None], qos: QoSProfile | int) -> None:
    def receive(message: String) -> None:
        try:
            handle(json.loads(message.data))
        except (KeyError, OverflowError, RecursionError, TypeError, ValueError) as error:
            # Any other error's own words may quote a plate, which must stay out of ROS's logs.
            cause = f"it lacks {error}" if isinstance(error, KeyError) else type(error).__name__
            node.complain(f"ignoring a message on {topic} that is not the documented JSON: {cause}")

    node.create_subscription(String, topic, receive, qos)
