"""Camera frames in; the wanted command, the path and the progress along the route out."""

import dataclasses
import sys
from typing import Any

import numpy as np
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry, Path
from std_msgs.msg import Header, String

from lpr_agent.driving.driver import Drive, Driver, DriverSettings
from lpr_agent.driving.legs import Leg, Route
from lpr_agent.driving.picture import draw_lane
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import LATCHED, SettingsNode, spin
from lpr_agent.nodes.images import DebugImage, subscribe_to_images


class LaneDriver(SettingsNode[DriverSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("lane_driver", DriverSettings(), **options)
        self._driver = Driver(self.settings)
        self._command = self.create_publisher(TwistStamped, "cmd_vel_raw", 1)
        self._odometry = self.create_publisher(Odometry, "lane/odometry", 1)
        self._path = self.create_publisher(Path, "lane/path", 1)
        self._give_way = self.create_publisher(Path, "lane/give_way", 1)
        self._state = self.create_publisher(String, "lane/state", 10)
        self._stopwatch = messages.Stopwatch(self)
        self._picture = DebugImage(self, "lane/image")
        self.create_subscription(Twist, "cmd_vel", self._on_command, 10)
        messages.subscribe_to_json(self, "route", self._on_route, LATCHED)
        subscribe_to_images(self, "image_raw", self._on_frame)

    def _on_command(self, twist: Twist) -> None:
        self._driver.commands.record(self.now(), twist.linear.x, twist.angular.z)

    def _on_route(self, route: dict[str, Any]) -> None:
        legs = tuple(Leg(**{**leg, "arms": tuple(leg["arms"])}) for leg in route["legs"])
        self._driver.junctions.follow(Route(route["first_leg"], legs))

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        with self._stopwatch.timing(header):
            drive = self._driver.update(rgb, messages.seconds(header.stamp), self.now())
        robot = Header(stamp=header.stamp, frame_id=messages.ROBOT_FRAME)
        self._command.publish(TwistStamped(header=robot, twist=messages.to_twist(drive.command)))
        self._publish_outlook(drive, Header(stamp=header.stamp, frame_id=messages.ODOMETRY_FRAME))
        state = {
            "stamp": messages.seconds(header.stamp),
            "state": drive.state,
            "progress": dataclasses.asdict(self._driver.junctions.progress),
            "offset": drive.offset,
            "heading_error": drive.heading_error,
            "steering": dataclasses.asdict(drive.terms),
        }
        self._state.publish(messages.to_json(state))
        self._picture.publish(header, lambda: draw_lane(rgb, self._driver, drive))

    def _publish_outlook(self, drive: Drive, header: Header) -> None:
        self._path.publish(messages.to_path(messages.poses_along(drive.path), header))
        self._give_way.publish(messages.to_path([drive.give_way] if drive.give_way else [], header))
        odometry = Odometry(header=header, child_frame_id=messages.ROBOT_FRAME)
        messages.set_pose(odometry.pose.pose, drive.pose)
        odometry.twist.twist = messages.to_twist(self._driver.commands.latest)
        self._odometry.publish(odometry)


def main() -> int:
    return spin(LaneDriver)


if __name__ == "__main__":
    sys.exit(main())
