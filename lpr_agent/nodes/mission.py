"""Plates and the driver's progress in; the route and the competition's reports out."""

import dataclasses
import sys
from collections import deque
from typing import Any

from std_msgs.msg import String

from lpr_agent.driving.junctions import Progress
from lpr_agent.driving.legs import Route
from lpr_agent.driving.mission import Mission, MissionSettings
from lpr_agent.graph import START, STOP
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import LATCHED, SettingsNode, spin
from lpr_agent.nodes.health import WARN, Health


class MissionNode(SettingsNode[MissionSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("mission", MissionSettings(), **options)
        self._mission = Mission(self.settings)
        self._route: Route | None = None  # None until the start
        self._outbox: deque[tuple[int, str]] = deque()
        self._health = Health(self)
        self._routes = self.create_publisher(String, "route", LATCHED)
        self._reports = self.create_publisher(String, "license_plate", 20)
        messages.subscribe_to_json(self, "panels/plates", self._on_plate, 20)
        messages.subscribe_to_json(self, "lane/state", self._on_lane, 10)
        messages.subscribe_to_json(self, "gate/state", self._on_gate, 10)

    def _on_gate(self, gate: dict[str, Any]) -> None:
        self._mission.gate_said(gate["stamp"], gate["reason"], gate["speed"])

    def _on_plate(self, plate: dict[str, Any]) -> None:
        if self._mission.wants(plate["bay"]):
            self.get_logger().info(f"bay {plate['bay']} is read")  # ROS's logs outlive any rule on keeping plates
            self._outbox.append((plate["bay"], plate["text"]))
            self._mission.plate_read(plate["bay"])

    def _on_lane(self, lane: dict[str, Any]) -> None:
        with self._health.handling():
            if self._route is not None or self._start():
                self._advance(Progress(**lane["progress"]))

    def _advance(self, progress: Progress) -> None:
        self._mission.advance(progress)
        route = self._mission.route()
        if route != self._route:
            if not route.legs and (self._route is None or self._route.legs):
                self._outbox.append((STOP, ""))
            self._route = route
            self._routes.publish(messages.to_json(dataclasses.asdict(route)))
        self._health.say("running" if route.legs else "finished")
        if self._outbox:  # one a frame, since a scorer's queue may hold no more
            location, plate = self._outbox.popleft()
            self._reports.publish(
                String(data=f"{self.settings.team},{self.settings.password},{location},{plate or 'XX00'}")
            )

    def _start(self) -> bool:
        """A report sent before the scorer has connected would be lost."""
        scorer = self._reports.get_subscription_count() or self.settings.patrol or not self.settings.wait_for_scorer
        has_panels = bool(self._mission.graph.bays) or not self.settings.patrol
        if not scorer or (has_panels and not self.count_publishers(self.resolve_topic_name("panels/plates"))):
            waiting_for = "a plate reader" if scorer else f"a scorer on {self._reports.topic_name}"
            self.get_logger().info(f"waiting for {waiting_for}", throttle_duration_sec=10.0)
            self._health.say(f"waiting for {waiting_for}", WARN)
            return False
        if not self.settings.patrol:
            self._outbox.appendleft((START, ""))
        return True


def main() -> int:
    return spin(MissionNode)


if __name__ == "__main__":
    sys.exit(main())
