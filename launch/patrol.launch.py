"""A patrol of the street in Gazebo, which tells vehicles apart and keeps a log. The nodes are in include/."""

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription

FLAG = ["true", "false", "True", "False"]


def generate_launch_description() -> LaunchDescription:
    share = get_package_share_directory("lpr_agent")
    arguments = [
        DeclareLaunchArgument("course", default_value="street", description="street, or a course file with `parking`"),
        DeclareLaunchArgument("seed", default_value="1", description="Draws the vehicles and the changes"),
        DeclareLaunchArgument("rounds", default_value="3", description="For how many rounds the street keeps changing"),
        DeclareLaunchArgument("log_file", default_value="", description="The log; by default in a new folder in runs/"),
        DeclareLaunchArgument("conditions", default_value="day", description="day, dusk, night, rain or fog"),
        DeclareLaunchArgument("real_time_factor", default_value="1.0", description="Lower it for a slow machine"),
        DeclareLaunchArgument("headless", default_value="true", description="No window for Gazebo", choices=FLAG),
        DeclareLaunchArgument("params_file", default_value=f"{share}/config/params.yaml", description="ROS parameters"),
        DeclareLaunchArgument("namespace", default_value="", description="The namespace of the agent's nodes"),
        DeclareLaunchArgument("only", default_value="", description="The only nodes to start, with commas between"),
        DeclareLaunchArgument("without", default_value="", description="The nodes to leave out, with commas between"),
        DeclareLaunchArgument("use_sim_time", default_value="true", description="Go by /clock", choices=FLAG),
        DeclareLaunchArgument("use_rviz", default_value="false", description="Open RViz", choices=FLAG),
        DeclareLaunchArgument("localhost_only", default_value="true", description="Stay on this machine", choices=FLAG),
    ]
    includes = [
        IncludeLaunchDescription(
            f"{share}/launch/include/prepare.launch.py", launch_arguments={"job": "patrol", "robot": "warden"}.items()
        ),
        IncludeLaunchDescription(
            f"{share}/launch/include/agent_nodes.launch.py",
            launch_arguments={"with_readers": "false", "with_patrol": "true", "report_topic": "/license_plate"}.items(),
        ),
        IncludeLaunchDescription(
            f"{share}/launch/include/simulator.launch.py", launch_arguments={"with_street": "true"}.items()
        ),
        IncludeLaunchDescription(f"{share}/launch/include/rviz.launch.py"),
    ]
    return LaunchDescription([*arguments, *includes])
