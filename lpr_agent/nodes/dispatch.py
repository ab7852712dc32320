"""Hands nodes their messages and timers, in a fixed order and at a fraction of the cost of rclpy's executor.

That executor spends about a millisecond on each message, and Gazebo sends /clock 167 times a second.
"""

import inspect
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

_EVENT_PERIOD_S = 0.25  # for what is not waited on, such as the warning about an incompatible QoS


def serve(node: Node) -> bool:
    """Handles the node's waiting messages and due timers, and returns whether there were any."""
    worked = False
    for subscription in list(node.subscriptions):
        for _ in range(subscription.qos_profile.depth):  # a fast publisher must not keep the others waiting
            if not (taken := subscription.handle.take_message(subscription.msg_type, subscription.raw)):
                break
            subscription.callback(*taken[: _arity(subscription.callback)])
            worked = True
    for timer in node.timers:
        if timer.is_ready():
            timer.handle.call_timer()
            timer.callback()
            worked = True
    return worked


class Dispatcher:
    """Leaves services and events, which are rare, to an executor."""

    def __init__(self, context: Context) -> None:
        self.nodes: list[Node] = []
        self._context, self._executor, self._events_due = context, SingleThreadedExecutor(context=context), 0.0

    def add(self, node: Node) -> None:
        self.nodes.append(node)
        self._executor.add_node(node)

    def shutdown(self) -> None:
        self._executor.shutdown()

    def spin_once(self, timeout_s: float) -> None:
        has_request = self._wait(timeout_s)
        for node in self.nodes:
            serve(node)
        if has_request or time.monotonic() > self._events_due:
            self._events_due = time.monotonic() + _EVENT_PERIOD_S
            self._executor.spin_once(timeout_sec=0)

    def _wait(self, timeout_s: float) -> bool:
        """Until any node has work. Returns whether a service has a request."""
        subscriptions = [each.handle for node in self.nodes for each in node.subscriptions]
        timers = [each.handle for node in self.nodes for each in node.timers]
        services = [each.handle for node in self.nodes for each in node.services]
        counts = (len(subscriptions), 0, len(timers), 0, len(services), 0)  # with no guards, clients or events
        waiting = rclpy_implementation.WaitSet(*counts, self._context.handle)
        for handle in subscriptions:
            waiting.add_subscription(handle)
        for handle in timers:
            waiting.add_timer(handle)
        for handle in services:
            waiting.add_service(handle)
        waiting.wait(round(timeout_s * 1e9))
        return bool(waiting.get_ready_entities("service"))


@cache
def _arity(callback: Callable[..., Any]) -> int:
    return len(inspect.signature(callback).parameters)
