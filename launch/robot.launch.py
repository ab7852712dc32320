"""The agent on a physical robot: on wall time, slow, and standing still until it is enabled."""

from launch import LaunchDescription
from lpr_agent.racing.launching import robot_launch_description


def generate_launch_description() -> LaunchDescription:
    return robot_launch_description()
