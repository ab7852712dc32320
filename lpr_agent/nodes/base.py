"""What every node shares: parameters from a Settings class, and a main function that ends cleanly."""

import array
import atexit
import contextlib
import ctypes
import math
import signal
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

import cv2
import rclpy
from builtin_interfaces.msg import Time
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import InvalidParameterValueException
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions

from lpr_agent.errors import LprError
from lpr_agent.nodes.dispatch import Dispatcher
from lpr_agent.settings import Parameter as ParameterSpec
from lpr_agent.settings import Settings

S = TypeVar("S", bound=Settings)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
BACKLOG = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)  # for a listener that starts again


class SettingsNode(Node, Generic[S]):
    def __init__(self, name: str, defaults: S, **options: Any) -> None:
        super().__init__(name, **options)
        declared = []
        for key, spec, default in defaults.parameters():
            try:
                value = list(default) if isinstance(default, tuple) else default
                declared.append(self.declare_parameter(key, value, _descriptor(spec)))
            except InvalidParameterValueException:
                raise LprError(f"parameter {key} must be {spec.constraint}") from None
        self.settings: S = defaults.updated(_values(declared))
        self.add_on_set_parameters_callback(self._check_parameters)
        self.add_post_set_parameters_callback(self._take_parameters)
        self._clock_read, self._jumps = -math.inf, 0.0

    def _check_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            self.settings.updated(_values(parameters))
        except LprError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _take_parameters(self, parameters: list[Parameter]) -> None:
        self.settings = self.settings.updated(_values(parameters))
        self.retune()

    def retune(self) -> None:
        """Called when a live parameter has changed `settings`."""

    def now(self) -> float:
        """The ROS clock, but running on from where it was if that jumps back, so no algorithm need mind."""
        time = self.get_clock().now().nanoseconds / 1e9
        self._jumps += max(0.0, self._clock_read - time)
        self._clock_read = time
        return time + self._jumps

    def time_of(self, stamp: Time) -> float:
        """A stamp on the same scale as `now`. One that was left at zero is taken for now."""
        now = self.now()
        return seconds(stamp) + self._jumps if seconds(stamp) else now

    def every(self, period: float, callback: Callable[[], None]) -> None:
        """A timer on the system's clock would stall for as long as that clock was set back."""
        simulated = self.get_parameter("use_sim_time").value
        self.create_timer(period, callback, clock=None if simulated else Clock(clock_type=ClockType.STEADY_TIME))

    def complain(self, problem: str) -> None:
        """For bad input, which may come with every frame."""
        self.get_logger().error(problem, throttle_duration_sec=5.0)

    def finish(self) -> None:
        """Called once at the end, while publishing still works."""


def seconds(stamp: Time) -> float:
    return (stamp.sec * 10**9 + stamp.nanosec) / 1e9


def _descriptor(spec: ParameterSpec) -> ParameterDescriptor:
    # Dynamic typing lets `kp: 1` through to Settings, which checks it more kindly than ROS would.
    descriptor = ParameterDescriptor(
        description=spec.description,
        additional_constraints=spec.constraint,
        dynamic_typing=True,
        read_only=not spec.live,
    )
    if spec.low is not None and spec.high is not None:
        if spec.kind is int:
            descriptor.integer_range = [IntegerRange(from_value=int(spec.low), to_value=int(spec.high), step=1)]
        else:
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=float(spec.low), to_value=float(spec.high))
            ]
    return descriptor


def _values(parameters: list[Parameter]) -> dict[str, Any]:
    ours = {parameter.name: parameter.value for parameter in parameters if parameter.name != "use_sim_time"}
    return {name: list(value) if isinstance(value, array.array) else value for name, value in ours.items()}


def tune_process() -> None:
    cv2.setNumThreads(1)  # the images are small, and the other cores have work of their own
    # Otherwise glibc hands each frame's memory back to the kernel, and faulting it in again takes milliseconds.
    libc, trim_threshold, mmap_threshold = ctypes.CDLL(None), -1, -3
    libc.mallopt(mmap_threshold, 32 * 2**20)
    libc.mallopt(trim_threshold, 128 * 2**20)


def spin(
    *makers: Callable[[], SettingsNode],
    apart: Sequence[Callable[[], SettingsNode]] = (),
    on_ready: Callable[[], None] = lambda: None,
) -> int:
    """Runs nodes until a signal ends them, and returns the exit status. Those `apart` get a thread of their own."""
    reasons_to_end: list[object] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # the last comes when an ssh session drops
        signal.signal(number, lambda number, _: reasons_to_end.append(number))
        atexit.register(signal.signal, number, signal.SIG_IGN)  # `ros2 launch` may repeat the terminal's signal
    tune_process()
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)  # rclpy's own handler would forbid a last message
    except RuntimeError as error:
        print(f"cannot start with these --ros-args: {error}", file=sys.stderr)
        return 2

    def serve(dispatcher: Dispatcher) -> None:
        try:
            while not reasons_to_end:
                dispatcher.spin_once(0.1)
        finally:
            reasons_to_end.append(dispatcher)

    with ThreadPoolExecutor(1) as thread, contextlib.ExitStack() as endings:
        endings.callback(rclpy.shutdown)

        def gather(group: Sequence[Callable[[], SettingsNode]]) -> Dispatcher:
            dispatcher = Dispatcher(rclpy.get_default_context())
            for make_node in group:
                dispatcher.add(node := make_node())
                endings.callback(node.destroy_node)
                endings.callback(node.finish)
            return dispatcher

        try:
            if apart:
                endings.callback(thread.submit(serve, gather(apart)).result)  # waited for after the gate's last zero
                endings.callback(reasons_to_end.append, "done")
            dispatcher = gather(makers)
        except (LprError, OSError) as error:
            print(error, file=sys.stderr)
            return 1
        on_ready()
        serve(dispatcher)
    return 0
