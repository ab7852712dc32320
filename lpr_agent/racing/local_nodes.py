"""Nodes that share this process, served in a fixed order so that lockstep repeats exactly."""

from collections.abc import Sequence
from typing import Any, Self

import rclpy
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from lpr_agent.nodes.base import SettingsNode


class LocalNodes:
    def __init__(self, ros_arguments: Sequence[str]) -> None:
        self._context = rclpy.Context()
        self._arguments = list(ros_arguments)
        self._executors: list[tuple[Node, SingleThreadedExecutor]] = []

    def __enter__(self) -> Self:
        rclpy.init(args=self._arguments, context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        return self

    def __exit__(self, *_: object) -> None:
        for node, executor in self._executors:
            if isinstance(node, SettingsNode):
                node.finish()
            executor.shutdown()
            node.destroy_node()
        self._context.shutdown()

    def add(self, make_node: Any) -> Any:
        node = make_node(context=self._context)
        executor = SingleThreadedExecutor(context=self._context)
        executor.add_node(node)
        self._executors.append((node, executor))
        return node

    def settle(self) -> None:
        """Returns when no node has anything left to do. Within a process, DDS delivers a message as it is published."""
        idle, turn = 0, 0
        while idle < len(self._executors):
            idle = 1 if _serve(self._executors[turn % len(self._executors)][1]) else idle + 1
            turn += 1

    def serve_together(self) -> SingleThreadedExecutor:
        """For running free, where order does not matter and waiting must cost nothing."""
        shared = SingleThreadedExecutor(context=self._context)
        for node, _ in self._executors:
            shared.add_node(node)
        return shared


def _serve(executor: SingleThreadedExecutor) -> bool:
    """Runs a node's ready callbacks, and says whether it had any."""
    worked = False
    while True:
        try:
            handler, _, _ = executor.wait_for_ready_callbacks(timeout_sec=0)
        except TimeoutException:
            return worked
        handler()
        handler.result()  # raises what the callback raised
        worked = True
