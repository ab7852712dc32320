"""Nodes that share this process. Lockstep serves them in a fixed order, so that it repeats exactly."""

import contextlib
import inspect
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from lpr_agent.nodes.base import SettingsNode, tune_process
from lpr_agent.racing.isolation import claim_domain, isolated_environment
from lpr_agent.racing.parameters import Parameters


class LocalNodes:
    def __init__(self, ros_arguments: Sequence[str]) -> None:
        self._context = rclpy.Context()
        self._arguments = list(ros_arguments)
        self._nodes: list[Node] = []

    def __enter__(self) -> Self:
        tune_process()
        rclpy.init(args=self._arguments, context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.executor = SingleThreadedExecutor(context=self._context)
        return self

    def __exit__(self, *_: object) -> None:
        for node in self._nodes:
            if isinstance(node, SettingsNode):
                node.finish()
        self.executor.shutdown()
        for node in self._nodes:
            node.destroy_node()
        self._context.shutdown()

    def add(self, make_node: Callable[..., Any]) -> Any:
        self._nodes.append(node := make_node(context=self._context))
        self.executor.add_node(node)
        return node

    def settle(self) -> None:
        """Returns when no node has anything left to do. Within a process, DDS delivers a message as it is published."""
        while any([_serve(node) for node in self._nodes]):  # noqa: C419 - every node is served in each round
            pass


@contextlib.contextmanager
def isolated_nodes(parameters: Parameters, *ros_arguments: str) -> Iterator[LocalNodes]:
    """On a ROS domain of their own, leaving no files behind."""
    with tempfile.TemporaryDirectory(prefix="lpr_agent_") as scratch:
        os.environ.update(isolated_environment(claim_domain()), ROS_LOG_DIR=scratch)
        parameters.write(file := Path(scratch) / "params.yaml", list(parameters.settings))
        with LocalNodes(["--ros-args", "--params-file", str(file), *ros_arguments, "--disable-stdout-logs"]) as nodes:
            yield nodes


def _serve(node: Node) -> bool:
    """Handles a node's messages and due timers. An executor would too, but in no fixed order and ten times slower."""
    worked = False
    for subscription in node.subscriptions:
        while taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
            subscription.callback(*taken[: _arity(subscription.callback)])
            worked = True
    for timer in node.timers:
        if timer.is_ready():
            timer.handle.call_timer()
            timer.callback()
            worked = True
    return worked


@cache
def _arity(callback: Callable[..., Any]) -> int:
    return len(inspect.signature(callback).parameters)
