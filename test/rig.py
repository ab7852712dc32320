"""The agent as robot.launch.py starts it, one process a node, with a made-up camera and base.

The rig owns the ROS clock, and moves it on only once the nodes have answered. So times do not depend on the load.
"""

import json
import os
import signal
import subprocess
import sys
import time

import rclpy
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from floors import Floor
from geometry_msgs.msg import TwistStamped
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String
from std_srvs.srv import SetBool

from lpr_agent.nodes.images import to_message
from lpr_agent.nodes.messages import seconds
from lpr_agent.racing.isolation import claim_domain, isolated_environment
from lpr_agent.racing.setup import prepare_robot

NODES = ("lane_driver", "hazard_detector", "safety_gate", "watchdog", "plate_reader", "mission")
TICK, TICKS_A_FRAME = 0.025, 4
FLOOR = Floor()


class Rig:
    def __init__(self, folder, nodes=NODES, **values):
        self.folder, self.processes = folder, {}
        (folder / "mine.yaml").write_text(
            yaml.safe_dump({"/**": {"ros__parameters": {"enable_stamped_cmd_vel": True, **values}}})
        )
        parameters = prepare_robot([folder / "mine.yaml"], use_sim_time=True)
        parameters.write(folder / "params.yaml", list(parameters.settings))
        self._environment = {**os.environ, **isolated_environment(claim_domain()), "ROS_LOG_DIR": str(folder)}
        self.time, self.frames = 1000.0, 0
        self.commands, self.answered, self.statuses, self.said = [], 0.0, {}, []
        self._connect()
        for name in nodes:
            self.start(name)

    def _connect(self):
        before = dict(os.environ)
        os.environ.update(self._environment)
        rclpy.init(args=[], context=(context := rclpy.Context()), signal_handler_options=SignalHandlerOptions.NO)
        self.node = node = rclpy.create_node("rig", namespace="bot", context=context)
        os.environ.clear()
        os.environ.update(before)
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(node)
        self._clock, self.camera = (
            node.create_publisher(Clock, "/clock", 1),
            node.create_publisher(Image, "image_raw", 1),
        )
        node.create_subscription(TwistStamped, "cmd_vel", self._on_command, 100)
        node.create_subscription(String, "gate/state", self._on_gate, 100)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 100)

    def start(self, name, *program):
        arguments = ["--ros-args", "-r", "__ns:=/bot", "--params-file", str(self.folder / "params.yaml")]
        with (self.folder / f"{name}.txt").open("ab") as log:
            command = [sys.executable, *(program or ["-m", f"lpr_agent.nodes.{name}"]), *arguments]
            self.processes[name] = subprocess.Popen(command, env=self._environment, stdout=log, stderr=log)

    def end(self, name, number=signal.SIGKILL):
        process = self.processes.pop(name)
        process.send_signal(number)
        return process.wait(60)

    def close(self):
        """Fails if a node has died or raised."""
        dead = [name for name, process in self.processes.items() if process.poll() is not None]
        for name in list(self.processes):
            self.end(name, signal.SIGTERM)
        self._executor.shutdown()
        self.node.destroy_node()
        self.node.context.shutdown()
        assert (dead, [log.read_text() for log in self.folder.glob("*.txt") if "Traceback" in log.read_text()]) == (
            [],
            [],
        )

    @property
    def speed(self):
        return self.commands[-1][1] if self.commands else 0.0

    def header(self, stamp=None):
        return Header(stamp=Time(nanoseconds=round(1e9 * (self.time if stamp is None else stamp))).to_msg())

    def good_frame(self, stamp=None):
        self.frames += 1
        return to_message(FLOOR.frame(self.frames), self.header(stamp))

    def wait(self, condition, timeout=60.0):
        deadline = time.monotonic() + timeout
        while not (met := condition()) and time.monotonic() < deadline:
            self._executor.spin_once(timeout_sec=0.01)
        return met

    def tick(self):
        self.time = round(self.time + TICK, 6)
        for _ in range(20 if "safety_gate" in self.processes and self.commands else 1):
            self._clock.publish(Clock(clock=self.header().stamp))
            if self.wait(lambda: self.commands and abs(self.commands[-1][0] - self.time) < 1e-6, 0.1):
                break

    def frame(self, message=None, patience=0.05):
        """One period of the camera, ending with the message if there is one. Returns whether the gate answered it."""
        for _ in range(TICKS_A_FRAME):
            self.tick()
        if message is None:
            return False
        self.camera.publish(sent := message())
        return self.wait(lambda: abs(self.answered - seconds(sent.header.stamp)) < 1e-6, patience)

    def drive(self, each_frame=lambda: None):
        """Until the robot is at full speed, with the last frame answered. Returns that frame's time."""
        for _ in range(400):
            each_frame()
            if self.frame(self.good_frame, 0.2) and self.speed > 0.119:
                return self.time
        raise AssertionError(f"the robot does not drive: {self.statuses}")

    def call(self, kind, name, request):
        client = self.node.create_client(kind, name)
        assert client.wait_for_service(60)
        for _ in range(10):  # a reply is lost if the server has not yet discovered the client
            if self.wait((reply := client.call_async(request)).done, 3):
                break
        self.node.destroy_client(client)
        return reply.result()

    def switch(self, name, on):
        return self.call(SetBool, name, SetBool.Request(data=on)).success

    def says(self, node, text):
        return self.wait(lambda: any(text in message for name, message in self.said if name == f"bot/{node}"), 10)

    def stopped_at(self, since):
        """When the command became zero for good."""
        moving = [index for index, command in enumerate(self.commands) if command[1:] != (0, 0)]
        assert self.commands[moving[-1]][0] >= since - 1e-6
        return self.commands[moving[-1] + 1][0]

    def _on_command(self, message):
        self.commands.append((seconds(message.header.stamp), message.twist.linear.x, message.twist.angular.z))

    def _on_gate(self, message):
        self.answered = json.loads(message.data)["stamp"]

    def _on_diagnostics(self, message):
        for status in message.status:
            self.statuses[status.name] = status
            self.said.append((status.name, status.message))
