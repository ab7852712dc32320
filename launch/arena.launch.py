"""Gazebo, the bridge, the traffic and the referee, for someone else's agent."""

from launch import LaunchDescription
from lpr_agent.racing.launching import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(arena=True, agent=False)
