# Read by ros_gz_bridge and by our own bridge.
- ros_topic_name: /clock
  gz_topic_name: /clock
  ros_type_name: rosgraph_msgs/msg/Clock
  gz_type_name: gz.msgs.Clock
  direction: GZ_TO_ROS
- ros_topic_name: /arena/camera
  gz_topic_name: /arena/camera
  ros_type_name: sensor_msgs/msg/Image
  gz_type_name: gz.msgs.Image
  direction: GZ_TO_ROS
- ros_topic_name: /arena/side/camera
  gz_topic_name: /arena/side/camera
  ros_type_name: sensor_msgs/msg/Image
  gz_type_name: gz.msgs.Image
  direction: GZ_TO_ROS
- ros_topic_name: /warden/cmd_vel
  gz_topic_name: /warden/cmd_vel
  ros_type_name: geometry_msgs/msg/Twist
  gz_type_name: gz.msgs.Twist
  direction: ROS_TO_GZ
- ros_topic_name: /R1/cmd_vel
  gz_topic_name: /R1/cmd_vel
  ros_type_name: geometry_msgs/msg/Twist
  gz_type_name: gz.msgs.Twist
  direction: ROS_TO_GZ
- ros_topic_name: /turtle/cmd_vel
  gz_topic_name: /turtle/cmd_vel
  ros_type_name: geometry_msgs/msg/TwistStamped
  gz_type_name: gz.msgs.Twist
  direction: ROS_TO_GZ

# Ground truth and traffic, for the arena's nodes only.
- ros_topic_name: /arena/robot/odometry
  gz_topic_name: /arena/robot/odometry
  ros_type_name: nav_msgs/msg/Odometry
  gz_type_name: gz.msgs.Odometry
  direction: GZ_TO_ROS
- ros_topic_name: /arena/street/round
  gz_topic_name: /arena/street/round
  ros_type_name: std_msgs/msg/Int32
  gz_type_name: gz.msgs.Int32
  direction: ROS_TO_GZ
- ros_topic_name: /arena/truck/odometry
  gz_topic_name: /arena/truck/odometry
  ros_type_name: nav_msgs/msg/Odometry
  gz_type_name: gz.msgs.Odometry
  direction: GZ_TO_ROS
- ros_topic_name: /arena/truck/cmd_vel
  gz_topic_name: /arena/truck/cmd_vel
  ros_type_name: geometry_msgs/msg/Twist
  gz_type_name: gz.msgs.Twist
  direction: ROS_TO_GZ
- ros_topic_name: /arena/pedestrian_1/odometry
  gz_topic_name: /arena/pedestrian_1/odometry
  ros_type_name: nav_msgs/msg/Odometry
  gz_type_name: gz.msgs.Odometry
  direction: GZ_TO_ROS
- ros_topic_name: /arena/pedestrian_1/cmd_vel
  gz_topic_name: /arena/pedestrian_1/cmd_vel
  ros_type_name: geometry_msgs/msg/Twist
  gz_type_name: gz.msgs.Twist
  direction: ROS_TO_GZ
- ros_topic_name: /arena/pedestrian_2/odometry
  gz_topic_name: /arena/pedestrian_2/odometry
  ros_type_name: nav_msgs/msg/Odometry
  gz_type_name: gz.msgs.Odometry
  direction: GZ_TO_ROS
- ros_topic_name: /arena/pedestrian_2/cmd_vel
  gz_topic_name: /arena/pedestrian_2/cmd_vel
  ros_type_name: geometry_msgs/msg/Twist
  gz_type_name: gz.msgs.Twist
  direction: ROS_TO_GZ
- ros_topic_name: /arena/pedestrian_3/odometry
  gz_topic_name: /arena/pedestrian_3/odometry
  ros_type_name: nav_msgs/msg/Odometry
  gz_type_name: gz.msgs.Odometry
  direction: GZ_TO_ROS
- ros_topic_name: /arena/pedestrian_3/cmd_vel
  gz_topic_name: /arena/pedestrian_3/cmd_vel
  ros_type_name: geometry_msgs/msg/Twist
  gz_type_name: gz.msgs.Twist
  direction: ROS_TO_GZ
- ros_topic_name: /arena/pedestrian_4/odometry
  gz_topic_name: /arena/pedestrian_4/odometry
  ros_type_name: nav_msgs/msg/Odometry
  gz_type_name: gz.msgs.Odometry
  direction: GZ_TO_ROS
- ros_topic_name: /arena/pedestrian_4/cmd_vel
  gz_topic_name: /arena/pedestrian_4/cmd_vel
  ros_type_name: geometry_msgs/msg/Twist
  gz_type_name: gz.msgs.Twist
  direction: ROS_TO_GZ
