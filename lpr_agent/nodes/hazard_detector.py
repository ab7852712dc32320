"""Camera frames and the driver's path in; how far the robot may drive out."""

import math
import sys
from collections import deque
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, TwistStamped, Vector3
from nav_msgs.msg import Odometry, Path
from sensor_msgs.msg import Range
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from lpr_agent.errors import LprError
from lpr_agent.geometry import Polyline, Pose
from lpr_agent.hazards.detector import HazardDetector, Hazards
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.hazards.picture import draw_hazards
from lpr_agent.node_settings.moving import HazardDetectorSettings
from lpr_agent.nodes import messages
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.camera import CameraInput
from lpr_agent.nodes.health import Health
from lpr_agent.nodes.images import DebugImage

_MAX_ODOMETRY_AGE_S = 0.5
_WANTED_FRAMES = 10


class HazardDetectorNode(SettingsNode[HazardDetectorSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("hazard_detector", HazardDetectorSettings(), **options)
        self._detector = HazardDetector(self.settings)
        self._odometry: Odometry | None = None
        self._path: Polyline | None = None
        self._give_way: Pose | None = None
        self._waiting: tuple[np.ndarray, Header] | None = None
        self._wanted_speeds: deque[float] = deque(maxlen=_WANTED_FRAMES)
        self._stops = {
            name: self.create_publisher(Range, f"stop_distance/{name}", 1) for name in ("crosswalk", "vehicle")
        }
        self._markers = self.create_publisher(MarkerArray, "hazards/markers", 1)
        self._health = Health(self, timed=True)
        self._picture = DebugImage(self, "hazards/image")
        self.create_subscription(TwistStamped, "cmd_vel_raw", self._on_wanted, 1)
        self.create_subscription(Path, "lane/path", self._on_path, 1)
        self.create_subscription(Path, "lane/give_way", self._on_give_way, 1)
        self.create_subscription(Odometry, "lane/odometry", self._on_odometry, 1)
        self._camera = CameraInput(self, self._health, self._on_frame)

    def retune(self) -> None:
        self._detector.retune(self.settings)

    def _on_wanted(self, wanted: TwistStamped) -> None:
        if math.isfinite(wanted.twist.linear.x):
            self._wanted_speeds.append(wanted.twist.linear.x)

    def _on_path(self, path: Path) -> None:
        self._path = messages.from_path(path)

    def _on_give_way(self, path: Path) -> None:
        self._give_way = messages.from_pose(path.poses[0].pose) if path.poses else None

    def _on_odometry(self, odometry: Odometry) -> None:
        pose, moving = messages.from_pose(odometry.pose.pose), messages.from_twist(odometry.twist.twist)
        if not math.isfinite(sum(pose) + moving.speed + moving.turn_rate):
            return
        self._odometry = odometry
        if self._waiting and -_MAX_ODOMETRY_AGE_S < self._odometry_age(self._waiting[1]) <= 0:
            frame, self._waiting = self._waiting, None
            try:
                self._judge(*frame)
            except LprError as error:
                self._health.refuse(str(error))

    def _on_frame(self, rgb: np.ndarray, header: Header) -> None:
        """A frame waits for the driver's pose in it, unless the driver has fallen behind by a whole frame."""
        age = self._odometry_age(header)
        if abs(age) < _MAX_ODOMETRY_AGE_S and (age <= 0 or self._waiting):
            self._waiting = None
            self._judge(rgb, header)
        else:
            if self._waiting:
                self._health.refuse("no fresh lane/odometry")
            self._waiting = (rgb, header)

    def _odometry_age(self, header: Header) -> float:
        if self._odometry is None:
            return math.inf
        return messages.seconds(header.stamp) - messages.seconds(self._odometry.header.stamp)

    def _judge(self, rgb: np.ndarray, header: Header) -> None:
        assert self._odometry is not None
        stamp, age = self.time_of(header.stamp), self._odometry_age(header)
        moving = messages.from_twist(self._odometry.twist.twist)
        pose = messages.from_pose(self._odometry.pose.pose).driven(moving.speed * age, moving.turn_rate * age)
        delay, top_speed = max(0.0, self.now() - stamp), max(self._wanted_speeds, default=math.inf)
        outlook = Outlook(stamp, delay, pose, moving.speed, self._path, self._give_way, top_speed)
        with self._health.timing(header):
            hazards = self._detector.update(rgb, outlook, self._camera.calibration)
        self._health.say("running")
        robot = Header(stamp=header.stamp, frame_id=messages.ROBOT_FRAME)
        for name, publisher in self._stops.items():
            publisher.publish(messages.to_range(getattr(hazards, name), robot))
        self._picture.publish(header, lambda: draw_hazards(rgb, hazards, self._detector))
        if self._markers.get_subscription_count():
            self._markers.publish(_markers(hazards, pose, Header(stamp=header.stamp, frame_id=messages.ODOMETRY_FRAME)))


def _markers(hazards: Hazards, pose: Pose, header: Header) -> MarkerArray:
    seen = hazards.sightings
    kinds = {
        "stop_bar": (seen.stop_bar, 0.01, (1.0, 0.0, 0.0)),
        "vehicle": (seen.vehicle, 0.02, (1.0, 0.55, 0.0)),
        "pedestrians": (np.reshape(seen.pedestrians, (-1, 2)), 0.05, (1.0, 0.0, 1.0)),
    }
    return MarkerArray(
        markers=[
            Marker(
                header=header,
                ns=name,
                type=Marker.SPHERE_LIST,
                action=Marker.ADD if len(places) else Marker.DELETE,
                scale=Vector3(x=size, y=size, z=size),
                color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
                points=[Point(x=x, y=y) for x, y in pose.to_world(places).tolist()],
            )
            for name, (places, size, (red, green, blue)) in kinds.items()
        ]
    )


def main() -> int:
    return spin(HazardDetectorNode)


if __name__ == "__main__":
    sys.exit(main())
