"""The robot in one network namespace and its brains in another: `sudo ./run exec pytest test/check_split_network.py`.

It needs root, `ip` and `unshare`, so its name keeps it out of `./run test`. The two namespaces are its own, and are
joined only to each other.
"""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from commands import eventually

ROBOT_SIDE = ("safety_gate", "watchdog")
CUT_AT_S, CUT_FOR_S = 12.0, 3.0


def test_it_laps_over_the_link_and_stops_when_the_link_is_cut(tmp_path):
    subprocess.run(["unshare", "--net", sys.executable, __file__, tmp_path], check=True, timeout=900)
    seen = json.loads((tmp_path / "seen.json").read_text())
    print(seen)
    assert seen["speed_at_cut"] > 0.15 and seen["zero_after_s"] <= 0.3
    assert seen["drift_while_cut_m"] == pytest.approx(0, abs=0.002)
    assert seen["megabytes"] > 10  # the frames did cross the link
    assert seen["result"]["clean"]


def inside(holder, *command):
    return ["nsenter", f"--target={holder.pid}", "--net", "--mount", f"--wd={Path.cwd()}", *map(str, command)]


def join_to(holder):
    def run(words):
        subprocess.run(words, check=True)

    run(f"ip link add near type veth peer name far netns {holder.pid}".split())
    for wrap, link, address in ((lambda *words: words, "near", 1), (functools.partial(inside, holder), "far", 2)):
        for step in ("link set lo up", f"addr add 10.99.0.{address}/24 dev {link}", f"link set {link} up"):
            run(wrap("ip", *step.split()))


def race_apart(folder):
    """Runs in the robot's namespace."""
    import numpy as np
    from geometry_msgs.msg import TwistStamped

    from lpr_agent.graph import AGENT, remapping_arguments
    from lpr_agent.nodes import messages
    from lpr_agent.nodes.base import SettingsNode
    from lpr_agent.racing import race as racing
    from lpr_agent.racing.options import RaceOptions
    from lpr_agent.racing.processes import Processes
    from lpr_agent.racing.setup import prepare
    from lpr_agent.settings import Settings

    # With shared memory of its own, the far side has no way round the link.
    alone = "mount -t tmpfs tmpfs /dev/shm && echo && read _"
    holder = subprocess.Popen(
        ["unshare", "--net", "--mount", "sh", "-c", alone], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert eventually(holder.stdout.readline)
    join_to(holder)

    options = RaceOptions(course="tape", robot="turtle", realtime=True)
    course, parameters = prepare(options)
    parameters.update("**", {"image_transport": "compressed"})
    parameters.write(folder / "far.yaml", list(parameters.settings))
    race = racing.Race(options, course, parameters, folder, [spec for spec in AGENT if spec.name in ROBOT_SIDE])
    environment = racing.isolated_environment(race.domain) | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
    racing.isolated_environment = lambda _: environment
    os.environ.update(environment, ROS_LOG_DIR=str(folder / "logs"))
    commands, inputs, cut = [], [], []

    class Saboteur(SettingsNode):
        def __init__(self, **options):
            super().__init__("saboteur", Settings(), **options)
            self.create_subscription(TwistStamped, "cmd_vel", self.on_command, 100)
            self.create_subscription(
                TwistStamped, "cmd_vel_raw", lambda _: inputs.append(commands[-1][0]) if commands else None, 100
            )

        def on_command(self, message):
            commands.append((time := messages.seconds(message.header.stamp), message.twist.linear.x))
            if len(cut) < 2 and time > CUT_AT_S + len(cut) * CUT_FOR_S:
                subprocess.run(["ip", "link", "set", "near", "up" if cut else "down"], check=True)
                cut.append(commands[-1])

    race.guests.append(Saboteur)
    with Processes(folder / "far") as far:
        for spec in (spec for spec in AGENT if spec.name not in (*ROBOT_SIDE, "alpr_detector")):
            arguments = ("--ros-args", "--params-file", folder / "far.yaml", *remapping_arguments("turtle"))
            far.start(spec.name, inside(holder, sys.executable, "-m", spec.module, *arguments))
        result = race.run()
    (down, speed), (up, _) = cut
    last_input = max(time for time in inputs if time < up - 1)
    places = np.array([pose[1:3] for pose in race.trace.poses if last_input + 0.8 < pose[0] < up])
    (link,) = json.loads(subprocess.check_output(["ip", "-json", "-stats", "link", "show", "near"]))
    seen = {
        "speed_at_cut": speed,
        "zero_after_s": next(time for time, speed in commands if time > down and speed == 0) - last_input,
        "drift_while_cut_m": float(np.ptp(places, axis=0).max()),
        "megabytes": link["stats64"]["tx"]["bytes"] / 1e6,
        "result": result,
    }
    (folder / "seen.json").write_text(json.dumps(seen))
    holder.communicate()


if __name__ == "__main__":
    race_apart(Path(sys.argv[1]))
