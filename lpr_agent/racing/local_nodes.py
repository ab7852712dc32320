"""Nodes that share this process. Lockstep serves them in a fixed order, so that it repeats exactly."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import rclpy
from rclpy.signals import SignalHandlerOptions

from lpr_agent.nodes.base import SettingsNode, tune_process
from lpr_agent.nodes.dispatch import Dispatcher, serve
from lpr_agent.racing.isolation import claim_domain, isolated_environment
from lpr_agent.racing.parameters import Parameters


class LocalNodes:
    def __init__(self, ros_arguments: Sequence[str]) -> None:
        self._context, self._other_domain = rclpy.Context(), rclpy.Context()
        self._arguments = list(ros_arguments)

    def __enter__(self) -> Self:
        tune_process()
        rclpy.init(args=self._arguments, context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.dispatcher = Dispatcher(self._context)
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.dispatcher.nodes:
            if isinstance(node, SettingsNode):
                node.finish()
        self.dispatcher.shutdown()
        for node in self.dispatcher.nodes:
            node.destroy_node()
        self._context.shutdown()
        self._other_domain.try_shutdown()

    def add(self, make_node: Callable[..., Any], other_domain: int | None = None) -> Any:
        """One node may be on another ROS domain, where it gets none of the arguments."""
        if other_domain is not None:
            self._other_domain.init(args=[], domain_id=other_domain, initialize_logging=False)
        self.dispatcher.add(node := make_node(context=self._context if other_domain is None else self._other_domain))
        return node

    def settle(self) -> None:
        """Returns when no node has anything left to do. Within a process, DDS delivers a message as it is published."""
        while any([serve(node) for node in self.dispatcher.nodes]):  # noqa: C419 - each round serves every node
            pass


@contextlib.contextmanager
def isolated_nodes(parameters: Parameters, *ros_arguments: str) -> Iterator[LocalNodes]:
    """On a ROS domain of their own, leaving no files behind."""
    with tempfile.TemporaryDirectory(prefix="lpr_agent_") as scratch:
        os.environ.update(isolated_environment(claim_domain()), ROS_LOG_DIR=scratch)
        parameters.write(file := Path(scratch) / "params.yaml", list(parameters.settings))
        with LocalNodes(["--ros-args", "--params-file", str(file), *ros_arguments, "--disable-stdout-logs"]) as nodes:
            yield nodes
