"""A stand-in for hazard_detector that holds the robot for whatever a lidar sees ahead. docs/swapping.md explains it."""

import contextlib
import math

import numpy as np
import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan, Range

HALF_WIDTH, GAP = 0.12, 0.25


class LidarHazards(Node):
    def __init__(self) -> None:
        super().__init__("lidar_hazards")
        self.room = self.create_publisher(Range, "stop_distance/lidar", 1)
        self.create_subscription(LaserScan, "scan", self.on_scan, qos_profile_sensor_data)

    def on_scan(self, scan: LaserScan) -> None:
        ranges = np.maximum(scan.ranges, scan.range_min)  # -inf is something too near to measure
        if np.isnan(ranges).all() or not any(scan.ranges):
            return  # a blind lidar must not pass for a clear way
        angles = scan.angle_min + scan.angle_increment * np.arange(len(ranges))
        hits = (ranges <= scan.range_max) & np.not_equal(scan.ranges, 0)  # some lidars give 0 for no echo
        ahead, left = ranges[hits] * np.cos(angles[hits]), ranges[hits] * np.sin(angles[hits])
        nearest = ahead[(ahead > 0) & (np.abs(left) < HALF_WIDTH)].min(initial=math.inf)
        # Answer every good scan, even with the way clear: the gate takes silence for a fault.
        self.room.publish(Range(header=scan.header, max_range=math.inf, range=max(float(nearest) - GAP, 0.0)))


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(LidarHazards())
