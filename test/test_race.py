"""Real races in Gazebo, through the command."""

import json
import os
import re
import shlex
import signal
import sys
from pathlib import Path

import pytest
import yaml
from commands import Command, eventually

from lpr_agent.graph import AGENT, ARENA
from lpr_agent.resources import share_dir

pytest.importorskip("gz.transport")
pytestmark = pytest.mark.gazebo
WALL_CLOCK = ("wall_s", "latency_ms", "real_time_factor")


def referee_limit(folder, **values):
    path = folder / "limit.yaml"
    path.write_text(yaml.safe_dump({"referee": {"ros__parameters": values}}))
    return path


def one_line(command, status=1):
    assert (command.status, command.out) == (status, ""), command.err
    (line,) = command.err.splitlines()
    assert command.left_behind() == {}
    return line


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    command = Command("race", "--seed", 3, "--json", "--video", "--record", cwd=home).wait()
    assert command.status == 0, command.err
    return command, json.loads(command.out), home / "runs" / "classic-seed-3"


def test_a_race_is_clean_and_leaves_its_folder_and_no_process(raced):
    command, result, folder = raced
    assert (result["seed"], result["score"], result["clean"], result["faults"]) == (3, 57, True, [])
    assert [plate["bay"] for plate in result["plates"] if plate["reported"] == plate["truth"]] == list(range(1, 9))
    assert result["time_s"] < 43.34
    assert 0 < result["latency_ms"]["p50"] <= result["latency_ms"]["p99"]
    assert json.loads((folder / "result.json").read_text()) == result
    assert (folder / "report.html").read_text().count("data:image/png") == 8
    assert command.left_behind() == {}


def test_lockstep_gives_the_same_race_under_load(raced, tmp_path):
    command = Command("bench", "--seeds", "3-4", "--jobs", 2, "--json", "--out", tmp_path).wait()
    results = {result["seed"]: result for result in map(json.loads, command.out.splitlines())}
    assert results[4]["clean"]
    assert results[3] | dict.fromkeys(WALL_CLOCK) == raced[1] | dict.fromkeys(WALL_CLOCK)
    paths = [
        re.findall("<line x1.*stroke=", (run / "report.html").read_text()) for run in (raced[2], tmp_path / "seed-3")
    ]
    assert paths[0] == paths[1] != []


def test_the_video_has_every_frame(raced):
    import av

    with av.open(raced[2] / "video.mp4") as video:
        sizes = [(frame.width, frame.height) for frame in video.decode(video=0)]
    assert set(sizes) == {(1280, 720)}
    assert len(sizes) == pytest.approx(raced[1]["time_s"] / 0.066, abs=3)


def test_the_recording_holds_the_reports_and_the_frames(raced):
    from mcap.reader import make_reader
    from rclpy.serialization import deserialize_message
    from std_msgs.msg import String

    with (raced[2] / "race.mcap").open("rb") as file:
        records = list(make_reader(file).iter_messages())
    reports = [
        deserialize_message(m.data, String).data for _, channel, m in records if channel.topic == "/license_plate"
    ]
    assert {report.split(",")[3] for report in reports} >= {plate["truth"] for plate in raced[1]["plates"]}
    frames = [schema for schema, channel, _ in records if channel.topic == "/R1/pi_camera/image_raw/compressed"]
    assert len(frames) > 100
    assert b"MSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n" in frames[0].data


def test_the_recording_carries_each_topics_qos(raced):
    from rosbags.highlevel import AnyReader

    with AnyReader([raced[2] / "race.mcap"]) as bag:
        offers = {link.topic: link.ext.offered_qos_profiles for link in bag.connections}
    assert {topic for topic, (qos,) in offers.items() if qos.durability.name == "TRANSIENT_LOCAL"} == {
        "/route",
        "/arena/score",
    }


SPY = """
import json, os, time, rclpy, sensor_msgs.msg
rclpy.init()
node, frames = rclpy.create_node("spy"), []
node.create_subscription(sensor_msgs.msg.Image, "/R1/pi_camera/image_raw", frames.append, 1)
while len(frames) < 15:
    rclpy.spin_once(node)
topics = [name for name, _ in node.get_topic_names_and_types()]
print(json.dumps({"topics": topics, "nodes": node.get_node_names(), "environment": dict(os.environ)}))
"""


def test_an_entry_gets_only_what_the_rules_give_it(tmp_path):
    spy, folder = shlex.join([sys.executable, "-c", SPY]), tmp_path / "seed-987654321"
    Command("race", "--seed", 987654321, "--agent", spy, "--real-time-factor", 0.5, "--out", folder).wait()
    seen = json.loads((folder / "logs" / "agent.log").read_text())
    assert set(seen["topics"]) - {"/rosout", "/parameter_events"} == {
        "/R1/pi_camera/image_raw",
        "/R1/pi_camera/camera_info",
        "/clock",
        "/R1/cmd_vel",
        "/license_plate",
    }
    assert set(seen["nodes"]) == {"spy", "competition"} and "987654321" not in str(seen["environment"])


def test_running_free_the_agent_hears_only_the_camera_and_the_clock(tmp_path):
    import rclpy

    limit = referee_limit(tmp_path, time_limit=40)
    command = Command("race", "--seed", 3, "--realtime", "--params", limit, "--json", "--out", tmp_path)
    try:
        assert eventually(lambda: "bay" in "".join(log.read_text() for log in tmp_path.glob("logs/mission.log")))
        nodes = {
            line.split("lpr_agent.nodes.")[1].split()[0]: pid
            for pid, line in command.processes().items()
            if ".nodes." in line
        }
        assert set(nodes) == {spec.name for spec in (*ARENA, *AGENT)}
        environment = dict(re.findall(r"(\w+)=([^\0]*)", Path(f"/proc/{nodes['mission']}/environ").read_text()))
        assert (environment["GZ_IP"], environment["ROS_AUTOMATIC_DISCOVERY_RANGE"]) == ("127.0.0.1", "LOCALHOST")

        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
            rclpy.init(context=(context := rclpy.Context()), domain_id=int(environment["ROS_DOMAIN_ID"]))
        probe = rclpy.create_node("probe", context=context)
        assert eventually(lambda: {*nodes, "bridge"} <= set(probe.get_node_names()))

        def topics(names, query):
            return {topic for name in names for topic, _ in query(name, "/")} - {"/rosout", "/parameter_events"}

        agent, arena = [spec.name for spec in AGENT], ["bridge", *(spec.name for spec in ARENA)]
        assert eventually(lambda: all(topics([name], probe.get_subscriber_names_and_types_by_node) for name in agent))
        assert eventually(lambda: all(topics([name], probe.get_publisher_names_and_types_by_node) for name in arena))
        heard = topics(agent, probe.get_subscriber_names_and_types_by_node)
        assert heard - topics(agent, probe.get_publisher_names_and_types_by_node) == {
            "/R1/pi_camera/image_raw",
            "/R1/pi_camera/camera_info",
            "/clock",
            "/emergency_stop",
        }
        assert heard & topics(arena, probe.get_publisher_names_and_types_by_node) == {
            "/R1/pi_camera/image_raw",
            "/R1/pi_camera/camera_info",
            "/clock",
        }
        drivers = {source.node_name for source in probe.get_publishers_info_by_topic("/R1/cmd_vel")}
        assert drivers == {"safety_gate", "watchdog"}
        probe.destroy_node()
        context.shutdown()
    finally:
        command.wait()
    result = json.loads(command.out)
    assert (command.status, result["realtime"]) == (0, True)
    assert any(
        plate["reported"] == plate["truth"] for plate in result["plates"]
    )  # how well it does depends on the load
    assert command.left_behind() == {}


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_interrupted_race_leaves_no_process(tmp_path, number, status):
    command = Command("race", "--realtime", "--out", tmp_path)
    assert eventually(lambda: any("nodes.mission" in line for line in command.processes().values()))
    command.process.send_signal(number)
    assert command.wait().status == status
    assert "Traceback" not in command.err
    assert command.left_behind() == {}


def test_a_gazebo_that_crashes_is_one_line(tmp_path):
    command = Command("race", "--out", tmp_path)
    assert eventually(lambda: any("bay" in log.read_text() for log in tmp_path.glob("logs/*.log")))
    for pid in (pid for pid, line in command.processes().items() if "world.sdf" in line):
        os.kill(pid, signal.SIGKILL)
    assert "Gazebo ended with status" in one_line(command.wait())


def test_a_gazebo_that_gives_no_frames_is_one_line(tmp_path):
    (tmp_path / "gz").write_text("#!/bin/sh\necho '[error] Unable to create the rendering window'\nsleep 600\n")
    (tmp_path / "gz").chmod(0o755)
    command = Command("race", cwd=tmp_path, PATH=f"{tmp_path}:{os.environ['PATH']}", LPR_AGENT_PATIENCE="2").wait()
    assert "Gazebo gave no camera frame for 2 s: [error] Unable to create the rendering window" in one_line(command)


def test_agents_are_ranked(tmp_path):
    example = shlex.join([sys.executable, str(share_dir() / "examples" / "simple_agent.py")])
    limit = referee_limit(tmp_path, time_limit=4)
    agents = ["--agent", example, "--agent", "lpr_agent", "--agent", "false"]
    command = Command("race", *agents, "--params", limit, "--out", tmp_path / "out", "--json").wait()
    theirs, ours, broken = map(json.loads, command.out.splitlines())
    assert command.status == 1
    assert (theirs["agent"], theirs["ended"], theirs["time_s"]) == (example, "time limit", 4)
    assert ours["score"] > theirs["score"]
    assert "agent ended with status 1" in broken["error"]
    assert re.search(r"^\s*1\s+lpr_agent", command.err, re.MULTILINE)


def test_a_bench_resumes_after_an_interruption(tmp_path):
    words = ("bench", "--seeds", "1-2", "--params", referee_limit(tmp_path, time_limit=1), "--json")
    first = Command(*words, cwd=tmp_path)
    (done,) = eventually(lambda: list(tmp_path.glob("runs/*/seed-1/result.json")))
    first.process.terminate()
    assert first.wait().status == 130
    assert first.left_behind() == {}
    stored, second = json.loads(done.read_text()), Command(*words, cwd=tmp_path).wait()
    results = list(map(json.loads, second.out.splitlines()))
    assert (second.status, results[0], [result["seed"] for result in results]) == (0, stored, [1, 2])
    assert f"Not clean: lpr-agent race --seed 2 --params {words[4]}" in second.err
    assert "holds a bench of other options" in one_line(
        Command(*words, "--traffic", "slow", "--out", done.parents[1]).wait()
    )


def test_a_bench_runs_on_a_dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    words = ("bench", "--seeds", "1-2", "--params", referee_limit(tmp_path, time_limit=1), "--out", tmp_path / "out")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        command = Command(*words, "--dask", cluster.scheduler_address).wait()
        assert command.status == 0, command.err
        assert cluster.scheduler.n_tasks == 2
    assert json.loads((tmp_path / "out" / "summary.json").read_text())[0]["races"] == 2
    assert (tmp_path / "out" / "seed-2" / "report.html").is_file()
