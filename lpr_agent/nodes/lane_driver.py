"""Camera frames in; the wanted command, the path and the progress along the route out."""

import dataclasses
import operator
import sys
from typing import Any

import numpy as np
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry, Path
from std_msgs.msg import Header, String

from lpr_agent.driving.driver import Drive, Driver
from lpr_agent.driving.legs import Leg, Route
from lpr_agent.driving.picture import draw_lane
from lpr_agent.motion import Command
from lpr_agent.node_settings.moving import LaneDriverSettings
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import LATCHED, SettingsNode, spin
from lpr_agent.nodes.camera import CameraInput
from lpr_agent.nodes.health import OK, WARN, Health
from lpr_agent.nodes.images import DebugImage
from lpr_agent.nodes.velocity import subscribe_to_velocity


class LaneDriver(SettingsNode[LaneDriverSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("lane_driver", LaneDriverSettings(), **options)
        self._driver = Driver(self.settings)
        self._command = self.create_publisher(TwistStamped, "cmd_vel_raw", 1)
        self._odometry = self.create_publisher(Odometry, "lane/odometry", 1)
        self._path = self.create_publisher(Path, "lane/path", 1)
        self._give_way = self.create_publisher(Path, "lane/give_way", 1)
        self._state = self.create_publisher(String, "lane/state", 10)
        self._health = Health(self, timed=True)
        self._picture = DebugImage(self, "lane/image")
        subscribe_to_velocity(self, self._on_command)
        messages.subscribe_to_json(self, "route", self._on_route, LATCHED)
        self._camera = CameraInput(self, self._health, self._on_frame)

    def retune(self) -> None:
        self._driver.retune(self.settings)

    def _on_command(self, command: Command) -> None:
        self._driver.commands.record(self.now(), command.speed, command.turn_rate)

    def _on_route(self, route: dict[str, Any]) -> None:
        legs = tuple(
            Leg(**{**leg, "arms": tuple(leg["arms"]), "plates": tuple(leg.get("plates", ()))}) for leg in route["legs"]
        )
        self._driver.junctions.follow(Route(operator.index(route["first_leg"]), legs))

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        with self._health.timing(header):
            drive = self._driver.update(rgb, self.time_of(header.stamp), self.now(), self._camera.calibration)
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
        self._health.say(drive.state, OK if drive.path or drive.state == "turning back" else WARN)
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
