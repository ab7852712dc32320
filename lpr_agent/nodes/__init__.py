"""One thin rclpy node a file, and what they share."""
