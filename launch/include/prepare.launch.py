"""Checks the arguments, writes the world and the nodes' parameters, and keeps the traffic on this machine.

It takes `job`, and sets the names of the files that it wrote and, for a simulated robot, of its topics.
"""

import atexit
import os
import random
import socket
import subprocess
import sys
import tempfile
import uuid

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import LogInfo, OpaqueFunction, SetEnvironmentVariable, SetLaunchConfiguration
from launch_ros.substitutions import ExecutableInPackage

ROBOT_TOPICS = {
    "r1": {"image_topic": "/R1/pi_camera/image_raw", "side_image_topic": "", "cmd_vel_topic": "/R1/cmd_vel"},
    "turtle": {"image_topic": "/turtle/camera/image_raw", "side_image_topic": "", "cmd_vel_topic": "/turtle/cmd_vel"},
    "warden": {
        "image_topic": "/warden/camera/image_raw",
        "side_image_topic": "/warden/side/image_raw",
        "cmd_vel_topic": "/warden/cmd_vel",
    },
}
WITH_GAZEBO = ("race", "arena", "patrol")
# The launch arguments that `lpr-agent prepare` takes for each job, besides params_file and use_sim_time.
OPTIONS = {
    "race": ["course", "robot", "seed", "traffic", "conditions", "real_time_factor"],
    "arena": ["course", "robot", "seed", "traffic", "conditions", "real_time_factor"],
    "agent": ["course", "robot"],
    "patrol": ["course", "seed", "conditions", "real_time_factor", "rounds", "log_file"],
    "robot": ["calibration_file"],
}


def write_files(context: LaunchContext) -> list[Action]:
    """A process does the work, because the package's Python may be a virtual environment that `ros2` cannot see."""
    given, folder = context.launch_configurations, tempfile.TemporaryDirectory(prefix="lpr_agent_")
    atexit.register(folder.cleanup)
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if given["job"] in WITH_GAZEBO and given["headless"].lower() == "false" and not has_display:
        raise RuntimeError("headless:=false needs a display, and DISPLAY is not set")
    namespace = os.path.join("/", given.get("ros_namespace", ""), given["namespace"])
    command = [ExecutableInPackage("lpr-agent", "lpr_agent").perform(context), "prepare", given["job"]]
    command += [f"--out={folder.name}", f"--namespace={namespace}"]
    for name in ("params_file", "use_sim_time", *OPTIONS[given["job"]]):
        command += [f"--{name.replace('_', '-')}={given[name]}"] if given[name] else []
    finished = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    if finished.returncode:
        raise RuntimeError(finished.stderr.strip().rpartition("\n")[2])
    print(finished.stderr, end="", file=sys.stderr)
    topics = {} if given["job"] == "robot" else ROBOT_TOPICS[given["robot"]]
    return [
        SetLaunchConfiguration("generated_world", f"{folder.name}/world.sdf"),
        SetLaunchConfiguration("checked_params_file", f"{folder.name}/params.yaml"),
        SetLaunchConfiguration("frame_sender_profile", f"{folder.name}/fastdds.xml"),
        *(SetLaunchConfiguration(name, topic) for name, topic in topics.items()),
    ]


def claim_domain() -> int:
    """A ROS domain that no other run has. The kernel frees the claim however the launch ends."""
    claim = socket.socket(socket.AF_UNIX)
    atexit.register(claim.close)
    for domain in random.sample(range(1, 101), 100):
        try:
            claim.bind(f"\0lpr_agent_domain_{domain}")
        except OSError:
            continue
        return domain
    raise RuntimeError("every ROS domain is taken by another race")


def isolate(context: LaunchContext) -> list[Action]:
    """Parts that are launched apart have to meet, so only a whole race or patrol takes a domain of its own."""
    job = context.launch_configurations["job"]
    domain = os.environ.get("ROS_DOMAIN_ID") or str(claim_domain() if job in ("race", "patrol") else 0)
    announced = {"ROS_DOMAIN_ID": domain}
    variables = {"OPENBLAS_NUM_THREADS": "1"}  # its idle threads spin, and the matrices here are tiny
    if job in WITH_GAZEBO:
        announced["GZ_PARTITION"] = f"lpr_agent_{uuid.uuid4().hex}"
        variables["GZ_IP"] = "127.0.0.1"
    if context.launch_configurations["localhost_only"].lower() == "true":
        variables |= {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}
    return [
        LogInfo(msg=" ".join(f"{name}={value}" for name, value in announced.items())),
        *(SetEnvironmentVariable(name, value) for name, value in (announced | variables).items()),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=write_files), OpaqueFunction(function=isolate)])
