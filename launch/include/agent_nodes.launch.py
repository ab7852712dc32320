"""The agent's nodes. It takes `with_readers`, `with_patrol` and `report_topic`, and what prepare.launch.py sets."""

import re

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction
from launch_ros.actions import Node


def start_nodes(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    remappings = [
        ("image_raw", given["image_topic"]),
        ("side/image_raw", given["side_image_topic"]),
        ("cmd_vel", given["cmd_vel_topic"]),
        ("license_plate", given["report_topic"]),
        ("/tf", "tf"),  # each namespace has a tree of its own, as in Nav2
    ]
    for _, topic in remappings:
        if not re.fullmatch(r"(~?/)?([A-Za-z_]\w*(/|$))*", topic):
            raise RuntimeError(f"{topic!r} is not a topic's name, which is made of letters, digits, _ and /")
    # checked_params_file holds only our nodes. Give one of your own params_file and use_sim_time instead.
    # exec_name labels a process in the output, which would otherwise be named for the prefix.
    common = {
        "namespace": given["namespace"],
        "parameters": [given["checked_params_file"]],
        "remappings": [(name, topic) for name, topic in remappings if topic],
        "output": "screen",
        "respawn_delay": 1.0,
        "prefix": "setpriv --pdeathsig TERM",  # or a launch that is killed would leave the robot driving
    }
    driving = [
        Node(package="lpr_agent", executable="lane_driver", exec_name="lane_driver", respawn=True, **common),
        Node(package="lpr_agent", executable="hazard_detector", exec_name="hazard_detector", respawn=True, **common),
        # A new gate would have forgotten an emergency stop, so the watchdog holds the robot instead.
        Node(package="lpr_agent", executable="safety_gate", exec_name="safety_gate", respawn=False, **common),
        Node(package="lpr_agent", executable="watchdog", exec_name="watchdog", respawn=True, **common),
        Node(package="lpr_agent", executable="mission", exec_name="mission", respawn=False, **common),
        Node(package="lpr_agent", executable="tf_broadcaster", exec_name="tf_broadcaster", respawn=True, **common),
    ]
    readers = [
        Node(package="lpr_agent", executable="plate_extractor", exec_name="plate_extractor", respawn=True, **common),
        Node(package="lpr_agent", executable="plate_reader", exec_name="plate_reader", respawn=True, **common),
        Node(package="lpr_agent", executable="alpr_detector", exec_name="alpr_detector", respawn=True, **common),
        Node(
            package="lpr_agent",
            executable="detection_publisher",
            exec_name="detection_publisher",
            respawn=True,
            **common,
        ),
    ]
    patrol = [
        Node(
            package="lpr_agent", executable="vehicle_identifier", exec_name="vehicle_identifier", respawn=True, **common
        ),
        Node(package="lpr_agent", executable="patrol_log", exec_name="patrol_log", respawn=True, **common),
    ]
    nodes = driving + (readers if given["with_readers"] == "true" else [])
    nodes += patrol if given["with_patrol"] == "true" else []
    names = chosen([node.node_executable for node in nodes], given["only"], given["without"])
    return [node for node in nodes if node.node_executable in names]


def chosen(names: list[str], only: str, without: str) -> set[str]:
    wanted, unwanted = (set(text.replace(",", " ").split()) for text in (only, without))
    if unknown := (wanted | unwanted) - set(names):
        raise RuntimeError(f"unknown node {', '.join(sorted(unknown))}: this launch has {', '.join(names)}")
    if not (left := (wanted or set(names)) - unwanted):
        raise RuntimeError("`only` and `without` leave no node to start")
    return left


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=start_nodes)])
