"""A node's word on /diagnostics: its rate, its latency, its memory, and why it holds the robot."""

import contextlib
import resource
import time
from collections.abc import Iterator
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from std_msgs.msg import Header, String

from lpr_agent.nodes.base import SettingsNode
from lpr_agent.nodes.messages import seconds, to_json

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
_PERIOD_S = 1.0


class Health:
    """Speaks once a second, and at once when its message changes."""

    def __init__(self, node: SettingsNode, timed: bool = False) -> None:
        self._node = node
        self._diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._timing = node.create_publisher(String, "timing", 20) if timed else None
        self._level, self._message, self._warning = OK, "running", ""
        self._since, self._latencies = node.now(), list[float]()
        self._figures = {"rate_hz": 0.0, "latency_ms": 0.0, "max_latency_ms": 0.0}
        node.every(_PERIOD_S, self._sum_up)

    def warn(self, warning: str) -> None:
        """Is added to whatever the node says, until an empty one replaces it."""
        if warning and warning != self._warning:
            self._node.get_logger().warning(warning)
        self._warning = warning

    def say(self, message: str, level: bytes = OK) -> None:
        if self._warning:
            message, level = f"{message}; {self._warning}", max(level, WARN)
        if (level, message) != (self._level, self._message):
            self._level, self._message = level, message
            self._publish()
            if level == ERROR:
                self._node.complain(message)

    def refuse(self, problem: str) -> None:
        self.say(problem, ERROR)

    @contextlib.contextmanager
    def handling(self) -> Iterator[None]:
        """Counts one input, and the wall time that its answer takes."""
        began = time.perf_counter()
        yield
        self._latencies.append(1000 * (time.perf_counter() - began))

    @contextlib.contextmanager
    def timing(self, header: Header) -> Iterator[None]:
        """Publishes the CPU time that the algorithm spends on a frame, while someone subscribes."""
        began = time.thread_time()
        yield
        if self._timing and self._timing.get_subscription_count():
            spent = 1000 * (time.thread_time() - began)
            self._timing.publish(
                to_json({"node": self._node.get_name(), "stamp": seconds(header.stamp), "cpu_ms": spent})
            )

    def _sum_up(self) -> None:
        now, latencies = self._node.now(), self._latencies
        self._figures = {
            "rate_hz": len(latencies) / max(now - self._since, _PERIOD_S / 2),
            "latency_ms": sum(latencies) / max(len(latencies), 1),
            "max_latency_ms": max(latencies, default=0.0),
        }
        self._since, self._latencies = now, []
        self._publish()

    def _publish(self) -> None:
        if not self._diagnostics.get_subscription_count():
            return
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6
        status = DiagnosticStatus(
            level=self._level,
            name=self._node.get_fully_qualified_name().lstrip("/"),
            message=self._message,
            hardware_id=self._node.get_namespace(),
            values=[KeyValue(key=k, value=f"{v:.1f}") for k, v in {**self._figures, "memory_mb": resident}.items()],
        )
        header = Header(stamp=self._node.get_clock().now().to_msg())
        self._diagnostics.publish(DiagnosticArray(header=header, status=[status]))
