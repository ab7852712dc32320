"""The launch files' content, built from the same node list and parameters as `lpr-agent race`."""

import functools
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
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
from lpr_agent.arena.conditions import CONDITIONS
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.street.rounds import MAX_ROUNDS
from lpr_agent.arena.traffic import PROFILES
from lpr_agent.arena.world.builder import build_world
from lpr_agent.errors import LprError
from lpr_agent.graph import AGENT, ARENA, PATROL, PATROLLING, STREET, NodeSpec, remappings
from lpr_agent.racing.folders import new_folder
from lpr_agent.racing.isolation import claim_domain, isolated_environment
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.parameters import Parameters
from lpr_agent.racing.setup import PATROL_ROBOT, gazebo_command, prepare, prepare_patrol, prepare_robot
from lpr_agent.resources import share_dir
from lpr_agent.settings import suggestion

_FLAG = ["true", "false", "True", "False"]
# Each argument's default, description and choices.
_COMMON = {
    "params_file": ("", "A ROS parameter file", None),
    "use_rviz": ("false", "Whether to open RViz", _FLAG),
    "localhost_only": ("true", "Whether ROS's discovery stays on this machine", _FLAG),
}
_RACE = {
    "course": ("classic", "A shipped course's name, or a course file", None),
    "robot": ("r1", "The simulated robot", list(ROBOTS)),
    "use_sim_time": ("true", "Whether the nodes go by /clock", _FLAG),
}
_ARENA = {
    "seed": ("1", "Draws the plates and the traffic", None),
    "traffic": ("fast", "The traffic's profile", list(PROFILES)),
    "conditions": ("day", "The light and the weather", list(CONDITIONS)),
    "headless": ("true", "Whether to run without Gazebo's window", _FLAG),
}
_AGENT = {
    "namespace": ("", "The namespace of the agent's nodes", None),
    "only": ("", "The agent's nodes to start, with commas between; by default all", None),
    "without": ("", "The agent's nodes to leave out, with commas between", None),
}
_ROBOT = {
    "calibration_file": ("", "What `lpr-agent calibrate` wrote; `params_file` overrides it", None),
    "image_topic": ("image_raw", "The camera's raw topic, with camera_info beside it", None),
    "side_image_topic": ("", "A side camera's raw topic. With one, the patrol's nodes start too", None),
    "cmd_vel_topic": ("cmd_vel", "The base's topic", None),
    "use_sim_time": ("false", "Whether the nodes go by /clock", _FLAG),
}
_PATROL = {
    "course": ("street", "A shipped course's name, or a course file with `parking`", None),
    "rounds": ("3", "For how many rounds the street keeps changing", [str(n + 1) for n in range(MAX_ROUNDS)]),
    "log_file": ("", "The patrol's log; by default in a new folder under runs/", None),
    "use_sim_time": _RACE["use_sim_time"],
    **{name: _ARENA[name] for name in ("conditions", "headless")},
    "seed": ("1", "Draws the vehicles and the changes", None),
}

Given = Mapping[str, str]


def launch_description(arena: bool, agent: bool) -> LaunchDescription:
    arguments = _COMMON | _RACE | (_ARENA if arena else {}) | (_AGENT if agent else {})
    return _describe(arguments, functools.partial(_race, arena, agent))


def robot_launch_description() -> LaunchDescription:
    return _describe(_COMMON | _AGENT | _ROBOT, _robot)


def patrol_launch_description() -> LaunchDescription:
    return _describe(_COMMON | _AGENT | _PATROL, _patrol)


def _describe(arguments: Mapping[str, tuple], actions: Callable[[Given, Path], list[Action]]) -> LaunchDescription:
    def set_up(context: LaunchContext) -> list[Action]:
        given = {name: default for name, (default, _, _) in (_ARENA | _AGENT).items()}
        given |= {name: context.launch_configurations[name] for name in arguments}
        scratch = tempfile.TemporaryDirectory(prefix="lpr_agent_")  # it also goes if a mistake ends the launch here
        clean_up = RegisterEventHandler(OnShutdown(on_shutdown=[OpaqueFunction(function=lambda _: scratch.cleanup())]))
        return [clean_up, *actions(given, Path(scratch.name)), *_rviz(given)]

    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description, choices=choices)
        for name, (default, description, choices) in arguments.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=set_up)])


def _options(given: Given, robot: str) -> RaceOptions:
    if not given["seed"].isdecimal():
        raise LprError(f"seed must be a whole number, not {given['seed']!r}")
    params = Path(given["params_file"]).expanduser() if given["params_file"] else None
    return RaceOptions(
        int(given["seed"]), given["course"], given["traffic"], robot, params, conditions=given["conditions"]
    )


def _race(arena: bool, agent: bool, given: Given, scratch: Path) -> list[Action]:
    options = _options(given, given["robot"])
    course, parameters = prepare(options, use_sim_time=_is_set(given, "use_sim_time"))
    nodes = functools.partial(_nodes, parameters, scratch, remappings(options.robot))
    actions = _environment(given, own_domain=arena and agent)
    if arena:
        world = build_world(course, options.seed, options.traffic, options.robot, options.conditions, scratch)
        actions += [*_simulator(world, _is_set(given, "headless")), *nodes(ARENA, "")]
    return actions + (nodes(_chosen(given, AGENT), given["namespace"]) if agent else [])


def _patrol(given: Given, scratch: Path) -> list[Action]:
    options, rounds = _options(given, PATROL_ROBOT), int(given["rounds"])
    log = Path(given["log_file"] or new_folder(f"patrol-seed-{options.seed}") / "patrol.sqlite").expanduser()
    course, parameters = prepare_patrol(options, rounds, log, _is_set(given, "use_sim_time"))
    world = build_world(course, options.seed, options.traffic, options.robot, options.conditions, scratch, rounds)
    nodes = functools.partial(_nodes, parameters, scratch, remappings(options.robot))
    return [
        *_environment(given, own_domain=True),
        *_simulator(world, _is_set(given, "headless")),
        *nodes((*ARENA, STREET), ""),
        *nodes(_chosen(given, PATROLLING), given["namespace"]),
    ]


def _robot(given: Given, scratch: Path) -> list[Action]:
    files = [Path(given[name]).expanduser() for name in ("calibration_file", "params_file") if given[name]]
    parameters = prepare_robot(files, _is_set(given, "use_sim_time"))
    topics = {"image_raw": given["image_topic"], "cmd_vel": given["cmd_vel_topic"]}
    side = {"side/image_raw": given["side_image_topic"]} if given["side_image_topic"] else {}
    specs = _chosen(given, (*AGENT, *PATROL) if side else AGENT)
    return _environment(given, False) + _nodes(parameters, scratch, topics | side, specs, given["namespace"])


def _is_set(given: Given, flag: str) -> bool:
    return given[flag].lower() == "true"


def _chosen(given: Given, specs: Sequence[NodeSpec]) -> list[NodeSpec]:
    names = [spec.name for spec in specs]
    only, without = (given[key].replace(",", " ").split() for key in ("only", "without"))
    for name in (*only, *without):
        if name not in names:
            raise LprError(f"unknown node {name}{suggestion(name, names)}")
    return [spec for spec in specs if spec.name in (only or names) and spec.name not in without]


def _environment(given: Given, own_domain: bool) -> list[Action]:
    """Parts that are launched apart have to meet, so they keep to the shell's ROS domain."""
    domain = os.environ.get("ROS_DOMAIN_ID") or (claim_domain() if own_domain else 0)
    variables = isolated_environment(int(domain))
    if not _is_set(given, "localhost_only"):
        del variables["ROS_AUTOMATIC_DISCOVERY_RANGE"], variables["ROS_STATIC_PEERS"]
    if "FASTRTPS_DEFAULT_PROFILES_FILE" in os.environ:
        del variables["FASTRTPS_DEFAULT_PROFILES_FILE"]
    notice = f"ROS_DOMAIN_ID={domain}" + (f" GZ_PARTITION={variables['GZ_PARTITION']}" if "course" in given else "")
    return [LogInfo(msg=notice), *(SetEnvironmentVariable(name, value) for name, value in variables.items())]


def _rviz(given: Given) -> list[Action]:
    layout = ["-d", str(share_dir() / "config" / "race.rviz")]
    options = {"namespace": given["namespace"], "parameters": [{"use_sim_time": _is_set(given, "use_sim_time")}]}
    return (
        [Node(package="rviz2", executable="rviz2", arguments=layout, **options)] if _is_set(given, "use_rviz") else []
    )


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


def _nodes(
    parameters: Parameters, scratch: Path, topics: Mapping[str, str], specs: Sequence[NodeSpec], namespace: str
) -> list[Action]:
    parameters.write(file := scratch / "params.yaml", list(parameters.settings))
    shared = {"namespace": namespace, "parameters": [str(file)], "remappings": list(topics.items()), "output": "screen"}
    return [
        Node(
            package="lpr_agent",
            executable=spec.name,
            name=spec.name,
            respawn=spec.restarts,
            respawn_delay=1.0,
            **shared,
        )
        for spec in specs
    ]
