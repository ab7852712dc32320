"""The agent alone, on a simulated robot's topics. The nodes are in include/."""

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription

FLAG = ["true", "false", "True", "False"]


def generate_launch_description() -> LaunchDescription:
    share = get_package_share_directory("lpr_agent")
    arguments = [
        DeclareLaunchArgument("course", default_value="classic", description="A shipped course, or a course file"),
        DeclareLaunchArgument("robot", default_value="r1", description="The simulated robot: r1, turtle or warden"),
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
            f"{share}/launch/include/prepare.launch.py", launch_arguments={"job": "agent"}.items()
        ),
        IncludeLaunchDescription(
            f"{share}/launch/include/agent_nodes.launch.py",
            launch_arguments={"with_readers": "true", "with_patrol": "false", "report_topic": "/license_plate"}.items(),
        ),
        IncludeLaunchDescription(f"{share}/launch/include/rviz.launch.py"),
    ]
    return LaunchDescription([*arguments, *includes])
