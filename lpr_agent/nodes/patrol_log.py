"""Sightings and empty bays in, and into SQLite; findings out."""

import sys
from collections import deque
from pathlib import Path
from typing import Any

from std_msgs.msg import String

from lpr_agent.errors import LprError
from lpr_agent.node_settings.patrolling import PatrolLogSettings
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import BACKLOG, SettingsNode, spin
from lpr_agent.nodes.health import Health
from lpr_agent.vehicles import EmptyBay, Sighting
from lpr_agent.vehicles.log import PatrolLog

_DAY_S = 86_400
_TIDY_EVERY_S = 60.0
_MOST_WAITING = 2000


class PatrolLogNode(SettingsNode[PatrolLogSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("patrol_log", PatrolLogSettings(), **options)
        self._log = PatrolLog(Path(self.settings.file).expanduser(), self.settings.rules)
        self._waiting = deque[Sighting | EmptyBay](maxlen=_MOST_WAITING)  # while the disk is full or the file locked
        self._findings = self.create_publisher(String, "patrol/findings", BACKLOG)
        self._health = Health(self)
        messages.subscribe_to_json(self, "vehicles/empty_bays", lambda r: self._take(EmptyBay.from_record(r)), BACKLOG)
        messages.subscribe_to_json(self, "vehicles/sightings", lambda r: self._take(Sighting.from_record(r)), BACKLOG)
        self.every(_TIDY_EVERY_S, self._tidy)
        self._tidy()
        self.get_logger().info(f"logging to {self._log.path}")

    def _take(self, passed: Sighting | EmptyBay) -> None:
        self._waiting.append(passed)
        with self._health.handling():
            self._tidy(drop=False)

    def _tidy(self, drop: bool = True) -> None:
        try:
            if drop and self.settings.keep_days:
                self._log.drop_older_than(self.settings.keep_days * _DAY_S)
                self._log.overwrite_dropped()  # if a reader is in the way, then at the next tidying
            while self._waiting:
                self._add(self._waiting[0])
                self._waiting.popleft()
            self._health.say("running")
        except LprError as error:
            self._health.refuse(f"{len(self._waiting)} sightings wait to be logged: {error}")

    def _add(self, passed: Sighting | EmptyBay) -> None:
        if isinstance(passed, EmptyBay):
            self._log.add_empty_bay(passed)
            return
        for finding in self._log.add(passed):
            # Anyone can read the ROS log, and dropping does not reach it, so it gets no plate.
            self.get_logger().info(f"sighting {finding.entry.id}: {finding.title}")
            self._findings.publish(messages.to_json(finding.record()))

    def finish(self) -> None:
        self._tidy(drop=False)
        self._log.close()


def main() -> int:
    return spin(PatrolLogNode)


if __name__ == "__main__":
    sys.exit(main())
