"""The only node that publishes motion. It answers each input at once, and its timer notices those that stop."""

import functools
import math
import sys
from typing import Any

from geometry_msgs.msg import TwistStamped
from rclpy.qos import QoSProfile, ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import Range
from std_msgs.msg import Bool, String
from std_srvs.srv import SetBool

from lpr_agent.hazards.gate import Gate
from lpr_agent.node_settings.moving import SafetyGateSettings
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.health import ERROR, OK, WARN, Health
from lpr_agent.nodes.velocity import VelocityPublisher

_TICK_S = 0.02
_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)  # which hears any ranger


class SafetyGate(SettingsNode[SafetyGateSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("safety_gate", SafetyGateSettings(), **options)
        self._gate = Gate(self.settings)
        self._health, self._base = Health(self), VelocityPublisher(self)
        self._stamps = dict.fromkeys(("cmd_vel_raw", *self.settings.sources), 0.0)
        self._said: tuple[float, str] | None = None
        self._state = self.create_publisher(String, "gate/state", 10)
        self.create_subscription(TwistStamped, "cmd_vel_raw", self._on_wanted, 1)
        for source in self.settings.sources:
            self.create_subscription(
                Range, f"stop_distance/{source}", functools.partial(self._on_hazard, source), _NEWEST
            )
        for qos in (10, qos_profile_sensor_data):  # the one loses no press, and the other hears a best-effort button
            self.create_subscription(Bool, "emergency_stop", self._on_button, qos)
        self.create_service(SetBool, "emergency_stop", self._on_emergency_stop)
        self.create_service(SetBool, "enable", self._on_enable)
        self.every(_TICK_S, self._answer)
        self.every(1.0, self._check_subscribers)
        if not self.settings.enabled:
            call = f'ros2 service call {self.resolve_service_name("enable")} std_srvs/srv/SetBool "{{data: true}}"'
            self.get_logger().info(f"standing still until: {call}")

    def retune(self) -> None:
        self._gate.settings = self.settings

    def _on_wanted(self, message: TwistStamped) -> None:
        with self._health.handling():
            self._stamps["cmd_vel_raw"] = messages.seconds(message.header.stamp)
            self._gate.want(messages.from_twist(message.twist), self.time_of(message.header.stamp), self.now())
            self._answer()

    def _on_hazard(self, source: str, message: Range) -> None:
        if math.isnan(distance := messages.from_range(message)):
            self.complain(f"discarding a reading on stop_distance/{source} that is NaN or outside its own limits")
        self._stamps[source] = messages.seconds(message.header.stamp)
        self._gate.limit(source, distance, self.time_of(message.header.stamp), self.now())
        self._answer()

    def _on_button(self, pressed: Bool) -> None:
        """A button that springs back releases nothing."""
        self._gate.emergency_stop |= pressed.data
        self._answer()

    def _on_emergency_stop(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self._gate.emergency_stop = request.data
        self._answer()
        response.success, response.message = True, "stopped until released" if request.data else "released"
        return response

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        response.success = not (request.data and self._gate.emergency_stop)
        if response.success:
            self._gate.enabled, response.message = request.data, "enabled" if request.data else "disabled"
        else:
            response.message = "release the emergency stop first"
        return response

    def _answer(self) -> None:
        decision = self._gate.decide(self.now())
        self._base.publish(decision.command)
        said = (min(self._stamps.values()), decision.reason)
        if said != self._said:
            self._said = said
            self._state.publish(
                messages.to_json({"stamp": said[0], "reason": said[1], "speed": decision.command.speed})
            )
        self._health.say(decision.reason or "running", ERROR if decision.fault else OK if self._gate.enabled else WARN)

    def _check_subscribers(self) -> None:
        self._health.warn(self._base.mismatch())

    def finish(self) -> None:
        self._base.stop_for_good()


def main() -> int:
    return spin(SafetyGate)


if __name__ == "__main__":
    sys.exit(main())
