"""Ground truth and the agent's reports in; the score out."""

import functools
import sys
from typing import Any

from geometry_msgs.msg import Pose as PoseMessage
from nav_msgs.msg import Odometry
from std_msgs.msg import String

from lpr_agent.arena.course_file import load_course
from lpr_agent.arena.referee import Referee
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.seeds import plates
from lpr_agent.arena.settings import RefereeSettings
from lpr_agent.arena.traffic import actor_names
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import LATCHED, SettingsNode, spin

_MAX_INCOMPLETE = 30


class RefereeNode(SettingsNode[RefereeSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("referee", RefereeSettings(), **options)
        settings, course = self.settings, load_course(self.settings.course)
        limits = (settings.time_limit, settings.start_limit)
        self._referee = Referee(course, plates(course, settings.seed), ROBOTS[settings.robot], *limits)
        self._bodies = ["robot", *actor_names(course)]
        self._moments: dict[float, dict[str, PoseMessage]] = {}
        self._announced = False
        self._score = self.create_publisher(String, "arena/score", LATCHED)
        for name in self._bodies:
            self.create_subscription(Odometry, f"arena/{name}/odometry", functools.partial(self._on_pose, name), 30)
        self.create_subscription(String, "license_plate", self._on_report, 100)

    def _on_pose(self, name: str, odometry: Odometry) -> None:
        time = messages.seconds(odometry.header.stamp)
        moment = self._moments.setdefault(time, {})
        moment[name] = odometry.pose.pose
        if len(moment) == len(self._bodies):
            robot = self._moments.pop(time).pop("robot")
            actors = {name: messages.from_pose(pose) for name, pose in moment.items()}
            self._referee.observe(time, messages.from_pose(robot), messages.tilt(robot), actors)
            self._publish()
        elif len(self._moments) > _MAX_INCOMPLETE:
            del self._moments[min(self._moments)]

    def _on_report(self, report: String) -> None:
        if problem := self._referee.report(report.data):
            self.complain(problem)
        self._publish()

    def _publish(self) -> None:
        if self._announced:
            return
        result = self._referee.result()
        self._score.publish(messages.to_json({**result, "started_at": self._referee.started}))
        if result["ended"]:
            self._announced = True
            faults = ", ".join(fault["kind"] for fault in result["faults"]) or "none"
            summary = f"{result['score']} of {result['max_score']} points in {result['time_s']:.2f} s; faults: {faults}"
            self.get_logger().info(f"race over ({result['ended']}): {summary}")


def main() -> int:
    return spin(RefereeNode)


if __name__ == "__main__":
    sys.exit(main())
