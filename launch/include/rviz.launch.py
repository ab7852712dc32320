"""RViz, in the agent's namespace, if `use_rviz` is set."""

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node


def generate_launch_description() -> LaunchDescription:
    rviz = Node(
        package="rviz2",
        executable="rviz2",
        condition=IfCondition(LaunchConfiguration("use_rviz")),
        namespace=LaunchConfiguration("namespace"),
        arguments=["-d", f"{get_package_share_directory('lpr_agent')}/config/race.rviz"],
        parameters=[{"use_sim_time": LaunchConfiguration("use_sim_time")}],
        remappings=[("/tf", "tf"), ("/tf_static", "tf_static")],
    )
    return LaunchDescription([rviz])
