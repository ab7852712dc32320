"""The only node that publishes motion. It answers each input at once, and its timer is the watchdog."""

import functools
import sys
import time
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from sensor_msgs.msg import Range
from std_msgs.msg import String

from lpr_agent.hazards.gate import Gate, GateSettings
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import SettingsNode, spin

_TICK_S = 0.03


class SafetyGate(SettingsNode[GateSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("safety_gate", GateSettings(), **options)
        self._gate = Gate(self.settings)
        self._stamps = dict.fromkeys(("cmd_vel_raw", *self.settings.sources), 0.0)
        self._said: tuple[float, str] | None = None
        self._command = self.create_publisher(Twist, "cmd_vel", 1)
        self._state = self.create_publisher(String, "gate/state", 10)
        self.create_subscription(TwistStamped, "cmd_vel_raw", self._on_wanted, 1)
        for source in self.settings.sources:
            self.create_subscription(Range, f"stop_distance/{source}", functools.partial(self._on_hazard, source), 1)
        self.create_timer(_TICK_S, self._answer)

    def _on_wanted(self, message: TwistStamped) -> None:
        self._stamps["cmd_vel_raw"] = messages.seconds(message.header.stamp)
        self._gate.want(messages.from_twist(message.twist), self.now())
        self._answer()

    def _on_hazard(self, source: str, message: Range) -> None:
        self._stamps[source] = messages.seconds(message.header.stamp)
        self._gate.limit(source, message.range, self._stamps[source], self.now())
        self._answer()

    def _answer(self) -> None:
        decision = self._gate.decide(self.now())
        self._command.publish(messages.to_twist(decision.command))
        said = (min(self._stamps.values()), decision.reason)
        if said != self._said:
            self._said = said
            self._state.publish(
                messages.to_json({"stamp": said[0], "reason": said[1], "speed": decision.command.speed})
            )

    def finish(self) -> None:
        self._command.publish(Twist())
        time.sleep(0.1)  # lets it leave before the publisher goes


def main() -> int:
    return spin(SafetyGate)


if __name__ == "__main__":
    sys.exit(main())
