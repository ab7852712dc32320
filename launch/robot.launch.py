"""The agent on a physical robot: on wall time, slow, and still until it is enabled. The nodes are in include/."""

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.substitutions import LaunchConfiguration, NotEqualsSubstitution

FLAG = ["true", "false", "True", "False"]


def generate_launch_description() -> LaunchDescription:
    share = get_package_share_directory("lpr_agent")
    arguments = [
        DeclareLaunchArgument("calibration_file", default_value="", description="What `lpr-agent calibrate` wrote"),
        DeclareLaunchArgument("image_topic", default_value="image_raw", description="The camera's raw topic"),
        DeclareLaunchArgument("side_image_topic", default_value="", description="A side camera, for the patrol"),
        DeclareLaunchArgument("cmd_vel_topic", default_value="cmd_vel", description="The base's topic"),
        DeclareLaunchArgument("params_file", default_value=f"{share}/config/params.yaml", description="ROS parameters"),
        DeclareLaunchArgument("namespace", default_value="", description="The namespace of the agent's nodes"),
        DeclareLaunchArgument("only", default_value="", description="The only nodes to start, with commas between"),
        DeclareLaunchArgument("without", default_value="", description="The nodes to leave out, with commas between"),
        DeclareLaunchArgument("use_sim_time", default_value="false", description="Go by /clock", choices=FLAG),
        DeclareLaunchArgument("use_rviz", default_value="false", description="Open RViz", choices=FLAG),
        DeclareLaunchArgument("localhost_only", default_value="true", description="Stay on this machine", choices=FLAG),
    ]
    has_side_camera = NotEqualsSubstitution(LaunchConfiguration("side_image_topic"), "")
    includes = [
        IncludeLaunchDescription(
            f"{share}/launch/include/prepare.launch.py", launch_arguments={"job": "robot"}.items()
        ),
        IncludeLaunchDescription(
            f"{share}/launch/include/agent_nodes.launch.py",
            launch_arguments={
                "with_readers": "true",
                "with_patrol": has_side_camera,
                "report_topic": "license_plate",
            }.items(),
        ),
        IncludeLaunchDescription(f"{share}/launch/include/rviz.launch.py"),
    ]
    return LaunchDescription([*arguments, *includes])
