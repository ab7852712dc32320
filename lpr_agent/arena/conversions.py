"""Gazebo's messages to and from ROS's, for the types in config/bridge.yaml."""

import array
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Twist, TwistStamped
from gz.msgs import clock_pb2, image_pb2, int32_pb2, odometry_pb2, twist_pb2
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Header, Int32


@dataclass(frozen=True)
class Conversion:
    ros_type: type
    gz_type: type
    convert: Callable[[Any], Any]


def _header(message: Any) -> Header:
    frame = next((entry.value[0] for entry in message.header.data if entry.key == "frame_id"), "")
    return Header(stamp=Time(sec=message.header.stamp.sec, nanosec=message.header.stamp.nsec), frame_id=frame)


def _copy(source: Any, target: Any, fields: str = "xyz") -> None:
    for field in fields:
        setattr(target, field, getattr(source, field))


def _clock(message: Any) -> Clock:
    return Clock(clock=Time(sec=message.sim.sec, nanosec=message.sim.nsec))


def _image(message: Any) -> Image:
    size = {"width": message.width, "height": message.height, "step": message.step}
    return Image(header=_header(message), encoding="rgb8", data=array.array("B", message.data), **size)


def _odometry(message: Any) -> Odometry:
    odometry = Odometry(header=_header(message))
    _copy(message.pose.position, odometry.pose.pose.position)
    _copy(message.pose.orientation, odometry.pose.pose.orientation, "xyzw")
    _twist(message.twist, odometry.twist.twist)
    return odometry


def _twist(source: Any, target: Any) -> Any:
    _copy(source.linear, target.linear)
    _copy(source.angular, target.angular)
    return target


# By ROS type name and direction.
CONVERSIONS = {
    ("rosgraph_msgs/msg/Clock", "GZ_TO_ROS"): Conversion(Clock, clock_pb2.Clock, _clock),
    ("sensor_msgs/msg/Image", "GZ_TO_ROS"): Conversion(Image, image_pb2.Image, _image),
    ("nav_msgs/msg/Odometry", "GZ_TO_ROS"): Conversion(Odometry, odometry_pb2.Odometry, _odometry),
    ("std_msgs/msg/Int32", "ROS_TO_GZ"): Conversion(
        Int32, int32_pb2.Int32, lambda message: int32_pb2.Int32(data=message.data)
    ),
    ("geometry_msgs/msg/Twist", "ROS_TO_GZ"): Conversion(
        Twist, twist_pb2.Twist, lambda message: _twist(message, twist_pb2.Twist())
    ),
    ("geometry_msgs/msg/TwistStamped", "ROS_TO_GZ"): Conversion(
        TwistStamped, twist_pb2.Twist, lambda message: _twist(message.twist, twist_pb2.Twist())
    ),
}
