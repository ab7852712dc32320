"""Gazebo, its bridge and the arena's nodes. It takes `with_street`, and what prepare.launch.py sets."""

import atexit
import sys
from collections.abc import Callable
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import ExecuteProcess, IncludeLaunchDescription, OpaqueFunction
from launch.conditions import IfCondition
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

ENDS_WITH_LAUNCH = "setpriv --pdeathsig TERM"  # `ros2 launch` leaves its processes behind if it is killed


def required(name: str) -> Callable[[ProcessExited, LaunchContext], None]:
    """Ends the launch, with a status of 1, when this process ends."""

    def on_exit(event: ProcessExited, context: LaunchContext) -> None:
        if not context.is_shutdown:
            line = f"{name} ended with status {event.returncode}, so the launch has stopped"
            atexit.register(print, f"lpr_agent: {line}", file=sys.stderr)  # below the other processes' last words
            raise RuntimeError(line)

    return on_exit


def start_simulator(context: LaunchContext) -> list[Action]:
    given, share = context.launch_configurations, Path(get_package_share_directory("lpr_agent"))
    headless = given["headless"].lower() == "true"
    remappings = [
        ("image_raw", given["image_topic"]),
        ("side/image_raw", given["side_image_topic"]),
        ("license_plate", "/license_plate"),
    ]
    common = {
        "namespace": "/",
        "parameters": [given["checked_params_file"]],
        "remappings": [(name, topic) for name, topic in remappings if topic],
        "output": "screen",
        "prefix": ENDS_WITH_LAUNCH,
    }
    # The two processes that send frames get shared memory to hold them.
    frame_sender = {"additional_env": {"FASTRTPS_DEFAULT_PROFILES_FILE": given["frame_sender_profile"]}}
    description = (share / "models" / given["robot"] / "robot.urdf").read_text()
    actions = [
        # The server is started directly, since ros_gz_sim's launch file can leave it behind.
        ExecuteProcess(
            cmd=["gz", "sim", "-r", "-s", *(["--headless-rendering"] if headless else []), given["generated_world"]],
            name="gazebo",
            prefix="setpriv --pdeathsig KILL",
            sigterm_timeout="2",  # it can hang as it ends, and has nothing to save
            sigkill_timeout="1",
            output="screen",
            on_exit=required("Gazebo"),
        ),
        Node(
            package="ros_gz_bridge",
            executable="parameter_bridge",
            exec_name="parameter_bridge",
            name="bridge",
            prefix=ENDS_WITH_LAUNCH,
            namespace="/",
            parameters=[{"config_file": str(share / "config" / "bridge.yaml")}],
            output="screen",
            on_exit=required("ros_gz_bridge"),
            **frame_sender,
        ),
        Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            exec_name="robot_state_publisher",
            namespace=given["namespace"],
            prefix=ENDS_WITH_LAUNCH,
            parameters=[{"robot_description": ParameterValue(description, value_type=str)}],
            remappings=[("/tf", "tf"), ("/tf_static", "tf_static")],
        ),
        Node(package="lpr_agent", executable="referee", exec_name="referee", on_exit=required("The referee"), **common),
        Node(package="lpr_agent", executable="traffic", exec_name="traffic", on_exit=required("The traffic"), **common),
        Node(
            package="lpr_agent",
            executable="camera_effects",
            exec_name="camera_effects",
            respawn=True,
            respawn_delay=1.0,
            **frame_sender,
            **common,
        ),
        Node(
            package="lpr_agent",
            executable="street",
            exec_name="street",
            condition=IfCondition(given["with_street"]),
            on_exit=required("The street"),
            **common,
        ),
    ]
    if not headless:
        gui = f"{get_package_share_directory('ros_gz_sim')}/launch/gz_sim.launch.py"
        actions.append(IncludeLaunchDescription(gui, launch_arguments=[("gz_args", "-g")]))
    return actions


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=start_simulator)])
