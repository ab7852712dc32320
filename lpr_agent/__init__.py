"""A camera-only parking-patrol robot for ROS 2."""
