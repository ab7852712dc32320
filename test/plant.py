"""A tiny plant for closed-loop tests without Gazebo: a kinematic robot and a flat-shaded camera."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from lpr_agent.arena import seeds
from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course import CAR_SIZE, SCENERY_SIZES
from lpr_agent.arena.layout import Layout
from lpr_agent.arena.referee import Referee
from lpr_agent.arena.robot import ROBOTS
from lpr_agent.arena.traffic import TRUCK, schedules
from lpr_agent.arena.world import figures, textures
from lpr_agent.arena.world.mesh import block, join, normals, tube
from lpr_agent.driving.driver import Driver, DriverSettings
from lpr_agent.driving.mission import Mission, MissionSettings
from lpr_agent.geometry import Pose
from lpr_agent.hazards.detector import HazardDetector, HazardSettings
from lpr_agent.hazards.gate import Gate, GateSettings
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.vision.camera import Camera, CameraSettings
from lpr_agent.vision.lens import Lens

PERIOD = 0.066
LENS = Lens.ideal(1280, 720, CameraSettings().field_of_view)
AXLE = 0.03  # the robot turns about its front axle


def box(height):
    return block((-0.03, 0.03), (-0.03, 0.03), (0, height), (15, 15, 15))


class Scene:
    def __init__(self, course, size=(1280, 720), **mount):
        self.course, self.mount = course, mount
        settings = CameraSettings(**mount)
        self.camera = Camera(settings, Lens.ideal(*size, settings.field_of_view))
        self.ground = textures.ground(Layout(course))
        trunks = [
            tube([(0, 0, 0), (0, 0, 0.15)], [SCENERY_SIZES[item.kind][0] / 2] * 2, (110, 110, 110)).placed(item.pose)
            for item in course.scenery
        ]
        self.props = join([*(figures.parked_car(bay) for bay in course.bays), *(trunk.lit() for trunk in trunks)])
        self.looks = {TRUCK: figures.truck(), "pedestrian": figures.pedestrian(), "box": box(0.1), "slab": box(0.02)}

    def frame(self, pose, actors=None):
        """The view from a robot whose turning point is at the pose."""
        width, height = self.camera.lens.size
        horizon = height // 2 + 2
        corners = np.float32([[0, horizon], [width, horizon], [width, height], [0, height]])
        places = pose.to_world(np.array([self.camera.ground(*corner) for corner in corners.tolist()]))
        texels = (places * (1, -1) / self.course.size + 0.5) * self.ground.shape[1::-1] - 0.5
        warp = cv2.getPerspectiveTransform(np.float32(corners - (0, horizon)), np.float32(texels))
        image = np.full((height, width, 3), 30, np.uint8)
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        cv2.warpPerspective(self.ground, warp, (width, height - horizon), image[horizon:], flags, borderValue=(30,) * 3)
        solids = [self.looks[name.split("_")[0]].placed(at).lit() for name, at in (actors or {}).items()]
        self._draw(image, join([self.props, *solids]), pose)
        return image

    def shows_panel(self, pose, bay):
        """Whether the panel is in the frame, facing the camera, and wide enough to read."""
        edges = pose.to_local(bay.car.to_world(np.array([[CAR_SIZE[0] / 2, -0.03], [CAR_SIZE[0] / 2, 0.03]])))
        left, right = self.camera.pixels(*edges.T)[0]
        return 0.08 < edges[0, 0] < 0.4 and left > 0 and left + 66 < right < self.camera.lens.size[0]

    def _draw(self, image, solid, pose):
        local = np.dstack([pose.to_local(solid.triangles[..., :2]), solid.triangles[..., 2]])
        rays = local.mean(axis=1) - (self.camera.settings.ahead, 0, self.camera.settings.height)
        shown = ((normals(local) * rays).sum(axis=1) < 0) & (local[..., 0].max(axis=1) > 0.08)
        order = np.flatnonzero(shown)[np.argsort(-np.linalg.norm(rays[shown], axis=1))]
        x, y, z = np.moveaxis(local[order], -1, 0)
        pixels = np.dstack(self.camera.pixels(np.maximum(x, 0.05), y, z)).round().astype(np.int32)
        for triangle, colour in zip(pixels, solid.colours[order].tolist(), strict=True):
            cv2.fillConvexPoly(image, triangle, colour)


def flat(values, prefix=""):
    pairs = [flat(v, f"{prefix}{k}.") if isinstance(v, dict) else {prefix + k: v} for k, v in values.items()]
    return {name: value for pair in pairs for name, value in pair.items()}


@dataclass
class Run:
    result: dict
    steps: list = field(default_factory=list)


def race(
    course,
    seed,
    traffic="fast",
    delay_frames=0,
    unreadable=None,
    roads=None,
    time_limit=90.0,
    watch=None,
    scene=None,
    extras=None,
):
    """Drives the agent's own logic round a course. A plate counts as read once it is large in the frame,
    except at the first pass of an `unreadable` bay. `extras` gives more actors for a time and the robot's pose."""
    scene = scene or Scene(course)
    mount = {f"view.camera.{name}": value for name, value in scene.mount.items()}
    known = {
        name.rsplit("/")[-1]: flat(node["ros__parameters"]) for name, node in briefing(course).parameters().items()
    }
    if roads:
        known["mission"]["course.roads"] = roads
    driver = Driver(DriverSettings().updated(known["lane_driver"] | mount))
    detector = HazardDetector(HazardSettings().updated(known["hazard_detector"] | mount))
    mission, gate = Mission(MissionSettings().updated(known["mission"])), Gate(GateSettings())
    plates = seeds.plates(course, seed)
    referee = Referee(course, plates, ROBOTS["r1"], time_limit)
    actors = schedules(course, seed, traffic) if traffic else {}
    pose, speed, turn_rate = course.start.then(Pose(AXLE)), 0.0, 0.0
    frames, steps, hidden_until = [], [], dict.fromkeys(unreadable or (), math.inf)
    referee.report("team,password,0,")
    for time in np.arange(0, time_limit + 1, PERIOD).tolist():
        others = {name: schedule.pose(time) for name, schedule in actors.items()}
        referee.observe(time, pose.then(Pose(-AXLE)), 0.0, others)
        frames.append((time, scene.frame(pose, others | (extras(time, pose) if extras else {}))))
        for bay in course.bays:
            if scene.shows_panel(pose, bay):
                if hidden_until.get(bay.number) == math.inf:
                    hidden_until[bay.number] = time + 2
                if time > hidden_until.get(bay.number, -1):
                    referee.report(f"team,password,{bay.number},{plates[bay.number]}")
                    mission.plate_read(bay.number)
        if mission.finished:
            referee.report("team,password,-1,")
        if referee.ended:
            break
        if len(frames) > delay_frames:
            stamp, image = frames.pop(0)
            mission.advance(driver.junctions.progress)
            driver.junctions.follow(mission.route())
            drive = driver.update(image, stamp, time)
            top_speed = max([drive.command.speed, *(step[3].command.speed for step in steps[-9:])])
            outlook = Outlook(stamp, time - stamp, drive.pose, speed, drive.path, drive.give_way, top_speed)
            hazards = detector.update(image, outlook)
            gate.want(drive.command, time, time)
            gate.limit("crosswalk", hazards.crosswalk, stamp, time)
            gate.limit("vehicle", hazards.vehicle, stamp, time)
            steps.append((time, pose, speed, drive, hazards))
            if watch:
                watch(locals())
        decision = gate.decide(time)
        command = decision.command
        mission.gate_said(time, decision.reason, command.speed)
        driver.commands.record(time, command.speed, command.turn_rate)
        pose = pose.driven(speed * 0.4 * PERIOD, turn_rate * 0.4 * PERIOD)  # the base takes a while to respond
        speed, turn_rate = command.speed, 0.9 * command.turn_rate
        pose = pose.driven(speed * 0.6 * PERIOD, turn_rate * 0.6 * PERIOD)
    return Run(referee.result(), steps)
