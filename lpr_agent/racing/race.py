"""Runs one race in Gazebo, in lockstep or free-running."""

import functools
import math
import os
import shlex
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.arena.bridge import Bridge
from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course import Course
from lpr_agent.arena.traffic import actor_names
from lpr_agent.arena.world.builder import build_world
from lpr_agent.errors import LprError
from lpr_agent.graph import AGENT, ARENA, STREET, NodeSpec, remapping_arguments
from lpr_agent.racing.entry import connect_entry
from lpr_agent.racing.frame_transport import PROFILE_VARIABLE, check_shared_memory, shipped_profile
from lpr_agent.racing.isolation import claim_domain, isolated_environment
from lpr_agent.racing.local_nodes import LocalNodes
from lpr_agent.racing.options import OUR_AGENT, RaceOptions
from lpr_agent.racing.parameters import Parameters
from lpr_agent.racing.processes import Processes
from lpr_agent.racing.recorder import Recorder
from lpr_agent.racing.setup import gazebo_command

_LOCKSTEP_HZ = 600  # how fast Gazebo steps when told to; while paused it idles at this rate too
_MATCHING_S = 0.5  # for the last node to make its topics, and for DDS to match them
_AFTER_GATE_S = 3.0  # the world runs on this long without a gate, for the watchdog to stop the robot
_OPTIONAL = ("agent", "gui")  # processes whose end is no failure of ours


class Race:
    def __init__(
        self,
        options: RaceOptions,
        course: Course,
        parameters: Parameters,
        folder: Path,
        agent: Sequence[NodeSpec] = AGENT,
        rounds: int = 0,
    ) -> None:
        """With `rounds` it is a patrol, which ends after so many."""
        self._rounds = rounds
        self._options, self._course, self._parameters, self._folder = options, course, parameters, folder
        self.guests: list[Callable[..., Any]] = []  # each makes one more node to run in this process
        self._specs = (*ARENA, *([STREET] if rounds else []), *(() if options.agent else agent))
        self._free = options.realtime or options.agent is not None or options.real_time_factor is not None
        self._arena_domain, self._patience = claim_domain(), _patience()
        self.domain = claim_domain() if options.agent else self._arena_domain  # the agent's
        self._processes = Processes(folder / "logs")
        self._gate_ended = math.inf

    def run(self, show: Callable[[dict[str, Any]], None] = lambda score: None) -> dict[str, Any]:
        """`show` gets the score as it changes."""
        began, options = time.monotonic(), self._options
        os.environ.update(isolated_environment(self._arena_domain), ROS_LOG_DIR=str(self._folder.resolve() / "logs"))
        os.environ.pop(PROFILE_VARIABLE, None)
        if self._free:  # in lockstep no frame leaves this process
            check_shared_memory()
            os.environ[PROFILE_VARIABLE] = str(shipped_profile())  # for the bridge
        temporary = functools.partial(tempfile.TemporaryDirectory, prefix="lpr_agent_")
        with temporary() as scratch, temporary() as self._agent_logs, self._processes:
            world = build_world(
                self._course,
                options.seed,
                options.traffic,
                options.robot,
                options.conditions,
                Path(scratch),
                max(self._rounds, 1),
                options.real_time_factor or 1.0,
            )
            rate = () if self._free else ("-z", str(_LOCKSTEP_HZ))
            self._processes.start("Gazebo", gazebo_command("-s", "--headless-rendering", *rate, world))
            if options.gui:
                self._processes.start("gui", gazebo_command("-g"))
            names, self._params_file = [spec.name for spec in self._specs], Path(scratch) / "params.yaml"
            self._parameters.write(self._params_file, names)
            # Without the course's graph, so that this copy can be given to a race on another course.
            self._parameters.write(self._folder / "params.yaml", names, implied=briefing(self._course).parameters())
            with LocalNodes([*self._ros_arguments(), "--disable-stdout-logs"]) as nodes:
                score, sim_s, racing_s = self._drive(nodes, show)
        self.trace.start = score.pop("started_at") or 0.0
        latencies = [latency for stamp, latency in self.trace.latency_ms if stamp > self.trace.start]
        p50, p99 = np.percentile(latencies, [50, 99]).round(2).tolist() if latencies else (None, None)
        return {
            "seed": options.seed,
            **score,
            "wall_s": round(time.monotonic() - began, 2),
            "latency_ms": {"p50": p50, "p99": p99},
            "real_time_factor": round(sim_s / racing_s, 2),
            "course": self._course.name,
            "traffic": options.traffic,
            "conditions": options.conditions,
            "robot": options.robot,
            "realtime": self._free,
            "agent": options.agent or OUR_AGENT,
        }

    def _ros_arguments(self) -> list[str]:
        return ["--ros-args", "--params-file", str(self._params_file), *remapping_arguments(self._options.robot)]

    def _drive(self, nodes: LocalNodes, show: Callable[[dict[str, Any]], None]) -> tuple[dict[str, Any], float, float]:
        plain = {name: value for name, value in os.environ.items() if name != PROFILE_VARIABLE}
        for spec in self._specs:
            if self._free:
                command = [sys.executable, "-m", spec.module, *self._ros_arguments()]
                self._processes.start(spec.name, command, os.environ if spec.sends_frames else plain)
            else:
                nodes.add(spec.create)
        if self._options.agent:  # nothing here leads to the arena, its Gazebo or the folder that is named for the seed
            own = {**plain, **isolated_environment(self.domain), "ROS_LOG_DIR": self._agent_logs}
            self._processes.start("agent", shlex.split(self._options.agent), own)
        bodies = [*actor_names(self._course), *([STREET.name] if self._rounds > 1 else [])]
        bridge = nodes.add(functools.partial(Bridge, self._options.robot, bodies, self._wait_for_gazebo))
        if self._options.agent:
            connect_entry(nodes, self.domain, self._options.robot, bridge.command_type)
        recorder = nodes.add(Recorder)
        self.trace = recorder.trace
        for guest in self.guests:
            nodes.add(guest)
        bridge.wait_for_world()
        if self._free:
            self._wait_for_nodes(bridge)
        began, began_ms = time.monotonic(), bridge.time_ms
        advance = (self._let_run if self._free else self._lockstep)(nodes, bridge, recorder)
        shown = None
        while not (ended := self._ending(recorder)):
            advance()
            if recorder.score is not shown and recorder.score:
                show(shown := recorder.score)
        assert recorder.score
        if not recorder.score["ended"] and recorder.score["started_at"] is None:
            raise self._processes.failure("agent")
        score = {**recorder.score, "ended": ended}
        return score, (bridge.time_ms - began_ms) / 1000, time.monotonic() - began

    def _ending(self, recorder: Recorder) -> str | None:
        if not recorder.score:
            return None
        if 0 < self._rounds <= recorder.rounds:
            return "rounds driven"
        return recorder.score["ended"] or ("agent exited" if "agent" in self._processes.ended() else None)

    def _lockstep(self, nodes: LocalNodes, bridge: Bridge, recorder: Recorder) -> Callable[[], None]:
        def advance() -> None:
            bridge.step()
            nodes.settle()
            nodes.dispatcher.spin_once(0)  # services, such as `ros2 param get` calls

        return advance

    def _let_run(self, nodes: LocalNodes, bridge: Bridge, recorder: Recorder) -> Callable[[], None]:
        bridge.run()

        def advance() -> None:
            frames, deadline = recorder.frames, time.monotonic() + self._patience
            while recorder.frames == frames:
                nodes.dispatcher.spin_once(0.1)
                self._check(deadline)

        return advance

    def _wait_for_nodes(self, bridge: Bridge) -> None:
        """The world stays paused until the nodes are up, so that a slow start costs no race time."""
        deadline = time.monotonic() + self._patience
        while missing := {spec.name for spec in self._specs} - set(bridge.get_node_names()):
            if time.monotonic() > deadline:
                raise LprError(f"{', '.join(sorted(missing))} did not start within {self._patience:g} s")
            self._check()
            time.sleep(0.05)
        time.sleep(_MATCHING_S)

    def _wait_for_gazebo(self, condition: Callable[[], bool], news: threading.Event) -> None:
        deadline = time.monotonic() + self._patience
        while not condition():
            if not news.wait(0.1) or time.monotonic() > deadline:
                self._check(deadline)
            news.clear()

    def _check(self, deadline: float | None = None) -> None:
        for name in self._processes.ended():
            killed = (self._processes.status(name) or 0) < 0
            if killed and any(spec.name == name and spec.restarts for spec in self._specs):
                self._processes.restart(name)  # as the launch files do
            elif killed and name == "safety_gate" and time.monotonic() < self._gate_ended + _AFTER_GATE_S:
                self._gate_ended = min(self._gate_ended, time.monotonic())
            elif name not in _OPTIONAL:
                raise self._processes.failure(name)
        if deadline and time.monotonic() > deadline:
            raise self._processes.failure("Gazebo", f"gave no camera frame for {self._patience:g} s")


def _patience() -> float:
    """Seconds to wait for anything that Gazebo or a node should do at once."""
    text = os.environ.get("LPR_AGENT_PATIENCE", "60")
    try:
        return float(text)
    except ValueError:
        raise LprError(f"LPR_AGENT_PATIENCE must be a number of seconds, not {text!r}") from None
