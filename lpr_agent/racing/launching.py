"""The launch files' content, built from the same node list and parameters as `lpr-agent race`."""

import functools
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.event_handlers import OnShutdown
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_ros.actions import Node

from launch import Action, LaunchContext, LaunchDescription
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.traffic import PROFILES
from lpr_agent.arena.world.builder import build_world
from lpr_agent.errors import LprError
from lpr_agent.graph import AGENT, ARENA, REMAPPINGS, NodeSpec
from lpr_agent.racing.isolation import claim_domain, isolated_environment
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.setup import gazebo_command, prepare
from lpr_agent.resources import share_dir

_FLAG = ["true", "false", "True", "False"]
# Each argument's default, description and choices.
_COMMON = {
    "course": ("classic", "A shipped course's name, or a course file", None),
    "params_file": ("", "A ROS parameter file", None),
    "use_sim_time": ("true", "Whether the nodes go by /clock", _FLAG),
    "use_rviz": ("false", "Whether to open RViz", _FLAG),
    "localhost_only": ("true", "Whether ROS's discovery stays on this machine", _FLAG),
}
_ARENA = {
    "seed": ("1", "Draws the plates and the traffic", None),
    "traffic": ("fast", "The traffic's profile", list(PROFILES)),
    "robot": ("r1", "The robot's model", list(ROBOTS)),
    "headless": ("true", "Whether to run without Gazebo's window", _FLAG),
}
_AGENT = {"namespace": ("", "The namespace of the agent's nodes", None)}


def launch_description(arena: bool, agent: bool) -> LaunchDescription:
    arguments = _COMMON | (_ARENA if arena else {}) | (_AGENT if agent else {})
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description, choices=choices)
        for name, (default, description, choices) in arguments.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=functools.partial(_actions, arena, agent))])


def _actions(arena: bool, agent: bool, context: LaunchContext) -> list[Action]:
    given = {name: default for name, (default, _, _) in (_ARENA | _AGENT).items()} | context.launch_configurations
    flags = {name for name, value in given.items() if str(value).lower() == "true"}
    if not given["seed"].isdecimal():
        raise LprError(f"seed must be a whole number, not {given['seed']!r}")
    params = Path(given["params_file"]).expanduser() if given["params_file"] else None
    options = RaceOptions(int(given["seed"]), given["course"], given["traffic"], given["robot"], params)
    course, parameters = prepare(options, use_sim_time="use_sim_time" in flags)

    scratch = Path(tempfile.mkdtemp(prefix="lpr_agent_"))
    parameters.write(scratch / "params.yaml", [spec.name for spec in (*ARENA, *AGENT)])
    clean_up = OpaqueFunction(function=lambda _: shutil.rmtree(scratch, ignore_errors=True))
    actions = [RegisterEventHandler(OnShutdown(on_shutdown=[clean_up])), *_environment(arena and agent, flags)]
    if arena:
        world = build_world(course, options.seed, options.traffic, options.robot, scratch)
        actions += [*_simulator(world, "headless" in flags), *_nodes(ARENA, scratch, "")]
    if agent:
        actions += _nodes(AGENT, scratch, given["namespace"])
    if "use_rviz" in flags:
        layout = ["-d", str(share_dir() / "config" / "race.rviz")]
        clock = [{"use_sim_time": "use_sim_time" in flags}]
        actions.append(
            Node(package="rviz2", executable="rviz2", namespace=given["namespace"], arguments=layout, parameters=clock)
        )
    return actions


def _environment(whole_race: bool, flags: set[str]) -> list[Action]:
    """An arena and an agent that are launched apart have to meet, so they keep to the shell's ROS domain."""
    domain = os.environ.get("ROS_DOMAIN_ID") or (claim_domain() if whole_race else 0)
    variables = isolated_environment(int(domain))
    if "localhost_only" not in flags:
        del variables["ROS_AUTOMATIC_DISCOVERY_RANGE"], variables["ROS_STATIC_PEERS"]
    if "FASTRTPS_DEFAULT_PROFILES_FILE" in os.environ:
        del variables["FASTRTPS_DEFAULT_PROFILES_FILE"]
    notice = LogInfo(msg=f"ROS_DOMAIN_ID={domain} GZ_PARTITION={variables['GZ_PARTITION']}")
    return [notice, *(SetEnvironmentVariable(name, value) for name, value in variables.items())]


def _simulator(world: Path, headless: bool) -> list[Action]:
    # The server is started directly, since ros_gz_sim's launch file can leave it behind.
    command = gazebo_command("-r", "-s", *(["--headless-rendering"] if headless else []), world)
    bridge = [{"config_file": str(share_dir() / "config" / "bridge.yaml")}]
    actions = [
        ExecuteProcess(cmd=command, name="gazebo", output="screen", on_exit=Shutdown()),
        Node(package="ros_gz_bridge", executable="parameter_bridge", name="bridge", parameters=bridge, output="screen"),
    ]
    if not headless:
        gui = PythonLaunchDescriptionSource(f"{get_package_share_directory('ros_gz_sim')}/launch/gz_sim.launch.py")
        actions.append(IncludeLaunchDescription(gui, launch_arguments=[("gz_args", "-g")]))
    return actions


def _nodes(specs: Sequence[NodeSpec], scratch: Path, namespace: str) -> list[Action]:
    shared = {"parameters": [str(scratch / "params.yaml")], "remappings": list(REMAPPINGS.items()), "output": "screen"}
    return [
        Node(package="lpr_agent", executable=spec.name, name=spec.name, namespace=namespace, **shared) for spec in specs
    ]
