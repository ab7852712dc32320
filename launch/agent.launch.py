"""The agent alone, on the competition's topics."""

from launch import LaunchDescription
from lpr_agent.racing.launching import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(arena=False, agent=True)
