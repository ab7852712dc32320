"""A whole race: the arena and the agent."""

from launch import LaunchDescription
from lpr_agent.racing.launching import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(arena=True, agent=True)
