"""Stops a base that keeps its last command, should the gate die. It can publish nothing but zeros."""

import sys
from typing import Any

from lpr_agent.motion import Command
from lpr_agent.node_settings.moving import WatchdogSettings
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.health import ERROR, Health
from lpr_agent.nodes.velocity import VelocityPublisher, subscribe_to_velocity


class Watchdog(SettingsNode[WatchdogSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("watchdog", WatchdogSettings(), **options)
        self._health, self._base = Health(self), VelocityPublisher(self)
        self._heard, self._echo_is_due = self.now(), False
        subscribe_to_velocity(self, self._on_command)
        self.every(self.settings.silence / 4, self._check)

    def _on_command(self, _: Command) -> None:
        with self._health.handling():
            if not self._echo_is_due:
                self._heard = self.now()
                self._health.say("running")
            self._echo_is_due = False

    def _check(self) -> None:
        if self.now() - self._heard > self.settings.silence:
            self._echo_is_due = True
            self._base.publish(Command())
            self._health.say("the gate is silent", ERROR)

    def finish(self) -> None:
        self._base.stop_for_good()


def main() -> int:
    return spin(Watchdog)


if __name__ == "__main__":
    sys.exit(main())
