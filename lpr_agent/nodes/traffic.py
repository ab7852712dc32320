"""Steers the pedestrians and the truck along their schedules."""

import functools
import sys
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry

from lpr_agent.arena.course_file import load_course
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.settings import TrafficSettings
from lpr_agent.arena.traffic import schedules
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import SettingsNode, spin


class Traffic(SettingsNode[TrafficSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("traffic", TrafficSettings(), **options)
        self._schedules = schedules(load_course(self.settings.course), self.settings.seed, self.settings.traffic)
        self._period = ROBOTS[self.settings.robot].frame_period_ms / 1000
        self._start: float | None = None
        self._commands = {name: self.create_publisher(Twist, f"arena/{name}/cmd_vel", 1) for name in self._schedules}
        for name in self._schedules:
            self.create_subscription(Odometry, f"arena/{name}/odometry", functools.partial(self._on_pose, name), 1)

    def _on_pose(self, name: str, odometry: Odometry) -> None:
        time = messages.seconds(odometry.header.stamp)
        if self._start is None:  # the world may have run for a while, with everyone standing at the schedule's start
            self._start = time
        pose, twist = messages.from_pose(odometry.pose.pose), Twist()
        velocity = self._schedules[name].velocity(pose, max(0.0, time - self._start), self._period)
        twist.linear.x, twist.linear.y, twist.angular.z = velocity
        self._commands[name].publish(twist)

    def finish(self) -> None:
        for publisher in self._commands.values():
            publisher.publish(Twist())


def main() -> int:
    return spin(Traffic)


if __name__ == "__main__":
    sys.exit(main())
