"""A patrol of the street: the arena, and the nodes that drive, tell vehicles apart and keep the log."""

from launch import LaunchDescription
from lpr_agent.racing.launching import patrol_launch_description


def generate_launch_description() -> LaunchDescription:
    return patrol_launch_description()
