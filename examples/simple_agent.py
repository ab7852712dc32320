"""A small agent to start from. It turns left, follows the right-hand line for one lap, and reads no plates.

./run race --agent "python examples/simple_agent.py"
"""

import numpy as np
import rclpy.node
from geometry_msgs.msg import Twist
from sensor_msgs.msg import Image
from std_msgs.msg import String

SPEED, LAP_METRES, ROW, LINE_COLUMN, GAIN = 0.45, 10.6, 500, 845, 0.012


class SimpleAgent(rclpy.node.Node):
    def __init__(self):
        super().__init__("simple_agent")
        self.started = None
        self.drive = self.create_publisher(Twist, "/R1/cmd_vel", 1)
        self.report = self.create_publisher(String, "/license_plate", 10)
        self.create_subscription(Image, "/R1/pi_camera/image_raw", self.on_frame, 1)

    def on_frame(self, image):
        now = image.header.stamp.sec + image.header.stamp.nanosec / 1e9
        self.started = self.started or now  # the timer starts by itself at the first motion
        metres, twist = SPEED * (now - self.started), Twist()
        row = np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3)[ROW]
        white = np.flatnonzero(row.min(axis=1) > 200)
        if metres > LAP_METRES:
            self.report.publish(String(data="team,password,-1,XX00"))
        else:
            twist.linear.x = SPEED
            steer = GAIN * (LINE_COLUMN - white[-1]) if len(white) else 0.0
            twist.angular.z = 1.7 if 0.08 < metres < 0.5 else float(np.clip(steer, -3, 3))
        self.drive.publish(twist)


rclpy.init()
rclpy.spin(SimpleAgent())
