"""Holds the launch files against the runner. ROS's `launch` has no wheel, so they are read rather than run."""

import ast
import atexit
import json
import random
import re
import socket
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import yaml

from lpr_agent.arena.robot import ROBOTS, robot_model
from lpr_agent.cli import prepare as prepare_command
from lpr_agent.cli.main import main
from lpr_agent.graph import AGENT, LAUNCH_ONLY, PATROL, PATROLLING, SIMULATOR, remappings
from lpr_agent.racing import frame_transport, isolation
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.setup import prepare, prepare_robot
from lpr_agent.resources import share_dir

LAUNCH = share_dir() / "launch"
FILES = sorted(str(path.relative_to(LAUNCH)).removesuffix(".launch.py") for path in LAUNCH.rglob("*.py"))
JOBS = [name for name in FILES if "/" not in name]


def tree(name):
    return ast.parse((LAUNCH / f"{name}.launch.py").read_text())


def calls(syntax, function):
    found = (node for node in ast.walk(syntax) if isinstance(node, ast.Call))
    return [call for call in found if ast.unparse(call.func) == function]


def constants(call):
    return {word.arg: word.value.value for word in call.keywords if isinstance(word.value, ast.Constant)}


def assigned(name, variable):
    found = (node for node in ast.walk(tree(name)) if isinstance(node, ast.Assign))
    return next(node.value for node in found if ast.unparse(node.targets[0]) == variable)


def evaluated(name, variable, **known):
    return eval(ast.unparse(assigned(name, variable)), known)


def function(name, wanted, **known):
    (definition,) = (node for node in tree(name).body if getattr(node, "name", "") == wanted)
    exec(ast.unparse(definition), known)
    return known[wanted]


def our_nodes(syntax):
    """Whether each is started again, by its name."""
    nodes = [node for node in map(constants, calls(syntax, "Node")) if node["package"] == "lpr_agent"]
    assert len({node["executable"] for node in nodes}) == len(nodes)
    return {node["executable"]: node.get("respawn", False) for node in nodes}


def arguments(job):
    return {call.args[0].value: constants(call) for call in calls(tree(job), "DeclareLaunchArgument")}


def included(job):
    """The constant arguments of each included file."""
    found = {}
    for call in calls(tree(job), "IncludeLaunchDescription"):
        (name,) = re.findall(r"include/(\w+)\.launch\.py", ast.unparse(call.args[0]))
        found[name] = dict(re.findall(r"'(\w+)': '?([\w/]+)", "".join(map(ast.unparse, call.keywords))))
    return found


@pytest.mark.parametrize("name", FILES)
def test_a_launch_file_imports_only_launch_and_the_standard_library(name):
    nodes = list(ast.walk(tree(name)))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += ["." * node.level + (node.module or "") for node in nodes if isinstance(node, ast.ImportFrom)]
    allowed = {"launch", "launch_ros", "ament_index_python", *sys.stdlib_module_names} - {"importlib", "runpy"}
    assert modules and {module.partition(".")[0] for module in modules} <= allowed


def test_they_start_and_restart_the_runners_nodes():
    expected = {spec.name: spec.restarts for spec in (*AGENT, *PATROL, *LAUNCH_ONLY)}
    assert our_nodes(tree("include/agent_nodes")) == expected
    assert our_nodes(tree("include/simulator")) == {spec.name: spec.restarts for spec in SIMULATOR}
    senders = [call for call in calls(tree("include/simulator"), "Node") if "**frame_sender" in ast.unparse(call)]
    assert {constants(call)["executable"] for call in senders} == {
        "parameter_bridge",
        *(spec.name for spec in SIMULATOR if spec.sends_frames),
    }


@pytest.mark.parametrize(
    ("job", "agent", "with_street"),
    [
        ("race", AGENT, "false"),
        ("arena", (), "false"),
        ("agent", AGENT, None),
        ("robot", AGENT, None),
        ("patrol", PATROLLING, "true"),
    ],
)
def test_each_starts_what_the_runner_would(job, agent, with_street):
    parts, started = included(job), set()
    if switches := parts.get("agent_nodes"):
        groups = ["driving", *(group for group in ("readers", "patrol") if switches[f"with_{group}"] == "true")]
        started = {name for group in groups for name in our_nodes(assigned("include/agent_nodes", group))}
    assert started - {spec.name for spec in LAUNCH_ONLY} == {spec.name for spec in agent}
    assert parts.get("simulator", {}).get("with_street") == with_street
    assert next(iter(parts)) == "prepare" and parts["prepare"]["job"] == job


@pytest.mark.parametrize("robot", ROBOTS)
def test_they_remap_as_the_runner_does(robot):
    given = evaluated("include/prepare", "ROBOT_TOPICS")[robot] | included("race")["agent_nodes"]
    agent, arena = (
        {name: topic for name, topic in evaluated(f"include/{part}", "remappings", given=given) if topic}
        for part in ("agent_nodes", "simulator")
    )
    assert agent == remappings(robot) | {"/tf": "tf"}
    assert arena | {"cmd_vel": agent["cmd_vel"]} == remappings(robot)


def test_they_isolate_a_race_as_the_runner_does(monkeypatch):
    monkeypatch.delenv("ROS_DOMAIN_ID", raising=False)
    claim = function("include/prepare", "claim_domain", atexit=atexit, random=random, socket=socket)
    known = {"WITH_GAZEBO": evaluated("include/prepare", "WITH_GAZEBO")}
    known |= {name: sys.modules[name] for name in ("os", "uuid")} | {"LaunchContext": None, "Action": None}
    isolate = function(
        "include/prepare",
        "isolate",
        **known,
        claim_domain=claim,
        LogInfo=dict,
        SetEnvironmentVariable=lambda *pair: pair,
    )
    variables = dict(isolate(SimpleNamespace(launch_configurations={"job": "race", "localhost_only": "true"}))[1:])
    domain, unique = int(variables["ROS_DOMAIN_ID"]), {"GZ_PARTITION": None}
    assert variables | unique == isolation.isolated_environment(domain) | unique and variables["GZ_PARTITION"]
    monkeypatch.setattr(isolation, "_DOMAINS", [domain])
    with pytest.raises(Exception, match="every ROS domain is taken"):
        isolation.claim_domain()


def test_nodes_are_chosen_by_name():
    chosen = function("include/agent_nodes", "chosen")
    assert chosen(["a", "b", "c"], "", "b") == chosen(["a", "b", "c"], "a, c", "") == {"a", "c"}
    with pytest.raises(RuntimeError, match="unknown node d"):
        chosen(["a", "b"], "", "d")


def test_the_manual_lists_every_argument_with_its_files():
    rows = re.findall(
        r"^\| (`\w+`(?:, `\w+`)*) \|[^|]*\| ([\w, ]+) \|", (share_dir() / "docs/ros.md").read_text(), re.M
    )
    listed = {
        (name, job)
        for names, jobs in rows
        for name in re.findall(r"\w+", names)
        for job in (JOBS if jobs == "all" else jobs.split(", "))
    }
    assert listed == {(name, job) for job in JOBS for name in arguments(job)}


@pytest.fixture
def prepared(tmp_path, monkeypatch):
    """Runs `lpr-agent prepare` as a launch file does, and returns each node's parameters."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(prepare_command, "gazebo_command", list)
    monkeypatch.setattr(prepare_command, "check_shared_memory", list)

    def run(job, **changes):
        given = {
            name: each.get("default_value", prepare_command.DEFAULT_PARAMS) for name, each in arguments(job).items()
        }
        names = ("params_file", "use_sim_time", "namespace", *evaluated("include/prepare", "OPTIONS")[job])
        words = [f"--{name.replace('_', '-')}={value}" for name in names if (value := (given | changes)[name])]
        assert main(["prepare", job, f"--out={tmp_path / 'out'}", *words]) == 0
        document = yaml.safe_load((tmp_path / "out" / "params.yaml").read_text())
        return {name.removeprefix("/**/"): section["ros__parameters"] for name, section in document.items()}

    return run


@pytest.mark.parametrize(("robot", "course"), [("r1", "classic"), ("turtle", "tape")])
def test_a_launched_race_has_the_runners_parameters(prepared, tmp_path, robot, course):
    nodes = prepared("race", robot=robot, course=course, seed="5", real_time_factor="0.25")
    runner = prepare(RaceOptions(seed=5, course=course, robot=robot))[1]
    assert nodes == {name: runner.values(name) for name in runner.settings}
    assert ElementTree.parse(tmp_path / "out" / "world.sdf").findtext(".//real_time_factor") == "0.25"


def test_a_launched_patrol_has_its_rounds_and_a_new_log(prepared, tmp_path):
    nodes = prepared("patrol", rounds="2")
    assert nodes["patrol_log"]["file"] == str(tmp_path / "runs" / "patrol-seed-1" / "patrol.sqlite")
    assert "round_2" in (tmp_path / "out" / "world.sdf").read_text()


def test_the_agent_alone_is_not_given_the_seed(prepared):
    assert "seed" not in json.dumps(prepared("agent"))


def test_the_default_parameter_file_overrides_nothing_on_a_robot(prepared, tmp_path):
    (tmp_path / "mine.yaml").write_text("safety_gate: {ros__parameters: {sources: [lidar]}}")
    nodes = prepared("robot", calibration_file="mine.yaml", namespace="/bot")
    expected = prepare_robot([tmp_path / "mine.yaml"])
    assert nodes == {name: expected.values(name) for name in nodes} and nodes["safety_gate"]["sources"] == ["lidar"]


@pytest.mark.parametrize(
    "content",
    [
        '<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">'
        '<data_writer profile_name="w"/></profiles>',
        '<dds><profiles><participant is_default_profile="true"/><data_writer profile_name="w"/></profiles></dds>',
        '<profiles><participant is_default_profile="true"><rtps><userTransports><transport_id>udp</transport_id>'
        '</userTransports></rtps></participant><data_writer profile_name="w"/></profiles>',
    ],
)
def test_a_users_dds_profile_is_kept_and_gains_our_shared_memory(tmp_path, monkeypatch, content):
    (path := tmp_path / "profile.xml").write_text(content)
    monkeypatch.setenv(frame_transport.PROFILE_VARIABLE, str(path))
    for _ in range(2):  # the second time, it already has it
        frame_transport.write_sender_profile(path)
        merged = ElementTree.parse(path)
        (default,) = merged.iter("participant")
        transports = [name.text for name in default.iter("transport_id")]
        assert transports == ["udp"] * ("udp" in content) + [merged.findtext(".//transport_descriptor/transport_id")]
        assert merged.find(".//data_writer") is not None


def test_too_little_shared_memory_is_refused_with_the_remedy(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(prepare_command, "gazebo_command", list)
    monkeypatch.setattr(frame_transport.shutil, "disk_usage", lambda _: SimpleNamespace(free=20e6))
    assert main(["prepare", "race", "--out", str(tmp_path)]) == 1
    assert "--shm-size" in capsys.readouterr().err


@pytest.mark.parametrize("robot", ROBOTS)
def test_a_robots_description_agrees_with_its_model_and_its_parameters(robot):
    urdf, model = ElementTree.parse(robot_model(robot).with_name("robot.urdf")), ElementTree.parse(robot_model(robot))
    mount = prepare(RaceOptions(robot=robot))[1].settings["lane_driver"].view.camera

    def mounting(sensor):
        origin = urdf.find(f"joint[@name='{sensor}_joint']/origin")
        return [float(word) for word in f"{origin.get('xyz')} {origin.get('rpy')}".split()]

    assert mounting("camera") == [mount.ahead, 0, mount.height, 0, mount.pitch, 0]
    poses = {sensor.get("name"): list(map(float, sensor.findtext("pose").split())) for sensor in model.iter("sensor")}
    for name, (x, *rest) in poses.items():
        assert mounting(name) == pytest.approx([x - poses["camera"][0] + mount.ahead, *rest])
    children = sorted(child.get("link") for child in urdf.iter("child"))
    assert children == sorted(f"{name}_{part}" for name in poses for part in ("link", "optical_frame"))
