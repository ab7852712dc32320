"""Counts the patrol's rounds, and tells the world to change the street when each is over."""

import sys
from typing import Any

from nav_msgs.msg import Odometry
from std_msgs.msg import Int32

from lpr_agent.arena.course_file import load_course
from lpr_agent.arena.settings import CourseSettings
from lpr_agent.arena.street.rounds import RoundCounter
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import LATCHED, SettingsNode, spin

_REPEAT_FOR_M = 0.6  # Gazebo now and then loses a request, and no vehicle is in sight this soon


class StreetNode(SettingsNode[CourseSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("street", CourseSettings(), **options)
        self._counter = RoundCounter(load_course(self.settings.course))
        self._rounds = self.create_publisher(Int32, "arena/street/round", LATCHED)
        self.create_subscription(Odometry, "arena/robot/odometry", self._on_pose, 30)

    def _on_pose(self, odometry: Odometry) -> None:
        before = self._counter.finished
        if self._counter.update(messages.from_pose(odometry.pose.pose).position) > before:
            self.get_logger().info(f"round {self._counter.finished} is over")
        if self._counter.into_round < _REPEAT_FOR_M:
            self._rounds.publish(Int32(data=self._counter.finished))


def main() -> int:
    return spin(StreetNode)


if __name__ == "__main__":
    sys.exit(main())
