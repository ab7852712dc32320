"""Drivers that see ground truth and misbehave on purpose: `python scripted.py NAME FOLDER` prints the race's result."""

import functools
import json
import math
import sys
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from std_msgs.msg import String

from lpr_agent.arena.seeds import plates
from lpr_agent.arena.traffic import schedules
from lpr_agent.geometry import Polyline
from lpr_agent.motion import Command, LimitSettings
from lpr_agent.nodes import messages
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.race import Race
from lpr_agent.racing.setup import prepare

OUT = [(0, -0.85), (0, -1.08), (0.16, -1.24)]
TO_FIRST_BAR = [*OUT, (1.08, -1.24), (1.24, -1.08), (1.24, 0.33)]
TO_SECOND_BAR = [(1.24, 0.33), (1.24, 1.08), (1.08, 1.24), (-1.08, 1.24), (-1.24, 1.08), (-1.24, -0.33)]
TO_LAP_END = [(-1.24, -0.33), (-1.24, -1.08), (-1.08, -1.24), (0.05, -1.24)]


class ScriptedDriver(Node):
    def __init__(self, script, course, options, **node_options):
        super().__init__("scripted_driver", **node_options)
        self.plates, self.actors = plates(course, options.seed), schedules(course, options.seed, options.traffic)
        self.speed, self.began, self.steps = 0.0, None, script(self)
        self.commands = self.create_publisher(Twist, "cmd_vel", 1)
        self.reports = self.create_publisher(String, "license_plate", 20)
        self.create_subscription(Odometry, "arena/robot/odometry", self.on_pose, 1)

    def on_pose(self, odometry):
        self.began = self.began or messages.seconds(odometry.header.stamp)
        self.time, self.pose = (
            messages.seconds(odometry.header.stamp) - self.began,
            messages.from_pose(odometry.pose.pose),
        )
        command = next(self.steps, None)
        self.commands.publish(messages.to_twist(command or Command()))
        if command is None:
            self.report(-1, "")

    def report(self, bay, plate):
        self.reports.publish(String(data=f"script,password,{bay},{plate}"))

    def drive(self, points, top_speed=1.0, until=lambda: False):
        points = np.array(points, float)
        path, beyond = Polyline(points), Polyline(np.vstack([points, points[-1] + 9 * (points[-1] - points[-2])]))
        while (along := path.locate(self.pose.position)[0]) < path.length - 0.01 and not until():
            ahead, left = self.pose.to_local(beyond.at(along + 0.22))
            self.speed = min(top_speed, self.speed + 0.2, LimitSettings().approach_speed(path.length - along, 0, 0.1))
            yield Command(self.speed, self.speed * 2 * left / (ahead**2 + left**2))
        self.speed = 0.0

    def wait_until(self, condition):
        while not condition():
            yield Command()

    def offsets(self, pedestrian, start, end):
        """How far the pedestrian will be from the middle of its lane, over those seconds from now."""
        return np.array(
            [abs(abs(self.actors[pedestrian].pose(self.time + t).x) - 1.24) for t in np.arange(start, end, 0.03)]
        )


def leave_the_road(driver):
    yield from driver.drive([*OUT, (0.3, -1.24), (0.55, -1.44), (0.85, -1.44)], 0.5)


def hit_a_pedestrian(driver):
    yield from driver.drive(TO_FIRST_BAR)
    yield from driver.wait_until(lambda: driver.offsets("pedestrian_1", 0, 1).max() < 0.08)
    deadline = driver.time + 0.9
    yield from driver.drive([(1.24, 0.33), (1.24, 0.62)], 0.4, until=lambda: driver.time > deadline)


def cross_in_front_of_a_pedestrian(driver):
    yield from driver.drive(TO_FIRST_BAR)
    yield from driver.wait_until(lambda: driver.offsets("pedestrian_1", 0, 1).max() < 0.08)
    yield from driver.drive([(1.24, 0.33), (1.24, 0.47)], 0.3)


def hit_the_truck(driver):
    def truck_in(seconds):
        return driver.actors["truck"].pose(driver.time + seconds)

    while driver.pose.yaw < math.pi / 2 - 0.3:
        yield Command(0.0, 3.0)
    yield from driver.wait_until(lambda: math.dist(truck_in(0.4)[:2], (0, -0.635)) < 0.05)
    yield from [Command(0.3, 0.0)] * 9


def skip_the_lap(driver):
    yield from driver.drive([*OUT, (0.6, -1.24)])
    for bay, plate in driver.plates.items():
        driver.report(bay, plate)


def report_a_wrong_plate(driver):
    yield from driver.drive(TO_FIRST_BAR)
    for pedestrian, way in (("pedestrian_1", TO_SECOND_BAR), ("pedestrian_2", TO_LAP_END)):
        yield from driver.wait_until(lambda name=pedestrian: driver.offsets(name, 0, 1).min() > 0.17)
        yield from driver.drive(way)
    for bay, plate in driver.plates.items():
        driver.report(bay, plate[::-1] if bay == 3 else plate)


SCRIPTS = {
    leave_the_road: RaceOptions(),
    hit_a_pedestrian: RaceOptions(seed=5, traffic="slow"),
    cross_in_front_of_a_pedestrian: RaceOptions(seed=5, traffic="slow"),
    hit_the_truck: RaceOptions(seed=2),
    skip_the_lap: RaceOptions(),
    report_a_wrong_plate: RaceOptions(),
}

if __name__ == "__main__":
    script = globals()[sys.argv[1]]
    course, parameters = prepare(SCRIPTS[script])
    parameters.update("referee", {"time_limit": 30, "start_limit": 40})
    race = Race(SCRIPTS[script], course, parameters, Path(sys.argv[2]), agent=())
    race.guests.append(functools.partial(ScriptedDriver, script, course, SCRIPTS[script]))
    print(json.dumps(race.run()))
