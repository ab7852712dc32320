"""Where the robot is and where it is going, as the hazard guards need it."""

import math

import numpy as np

from lpr_agent.geometry import Polyline, Pose

_RUN_ON_M = 30.0


class Outlook:
    """One frame's moment, in the odometry frame. `delay` is how old the frame is."""

    def __init__(
        self,
        time: float,
        delay: float,
        pose: Pose,
        speed: float,
        path: Polyline | None,
        give_way: Pose | None,
        top_speed: float = math.inf,
    ) -> None:
        self.time, self.delay, self.pose, self.speed, self.give_way = time, delay, pose, speed, give_way
        self.top_speed = top_speed  # the most that the driver would do here with the way clear
        if path is None:
            path = Polyline(pose.to_world(np.array([[-0.1, 0.0], [0.0, 0.0]])))
        # The road is taken to run straight on, since a hazard may hide it or stand beyond its known end.
        run_on = path.pose_at(path.length, path.length / 3).to_world(np.array([[_RUN_ON_M, 0.0]]))
        self.path = Polyline(np.concatenate([path.points, run_on]))
        self.here = self.path.locate(pose.position)[0]
        self.known = path.length - self.here
        self._located: dict[bytes, tuple[float, float]] = {}

    def ahead(self, place: np.ndarray) -> tuple[float, float]:
        """How far along the path from the robot a place is, and how far to its left."""
        if (key := place.tobytes()) not in self._located:  # the guards ask about the same few places again and again
            self._located[key] = self.path.locate(place)
        along, offset = self._located[key]
        return along - self.here, offset
