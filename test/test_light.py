"""The masks in poor light, and the weather that the arena makes."""

import dataclasses

import cv2
import numpy as np
import pytest
from floors import Floor

from lpr_agent.arena.rain import Rain
from lpr_agent.driving.driver import Driver, DriverSettings
from lpr_agent.driving.legs import Leg, Route
from lpr_agent.driving.road_map import RoadMap
from lpr_agent.driving.top_view import TopView
from lpr_agent.geometry import Pose
from lpr_agent.hazards.detector import HazardDetector, HazardSettings
from lpr_agent.hazards.outlook import Outlook
from lpr_agent.motion import Command
from lpr_agent.vision.balance import Balancer
from lpr_agent.vision.grain import Grain
from lpr_agent.vision.ground import GroundView, Surface, ViewSettings
from lpr_agent.vision.lens import Lens
from lpr_agent.vision.light import LightMeter, LightSettings

DAY = Floor(Lens.ideal(1280, 720, 2.35))
ONWARDS = Route(0, (Leg(100.0, 0.0, "right", (0.0,), 0.0, False),))


def labels(frames):
    view = TopView(GroundView(ViewSettings(), DAY.lens))
    return [view.surfaces(frame) for frame in frames][-1][66:127, :70]


def last_drive(frames, **values):
    driver = Driver(DriverSettings().updated(values))
    driver.junctions.follow(ONWARDS)
    return [driver.update(frame, 0.066 * index, 0.066 * index) for index, frame in enumerate(frames)][-1]


@pytest.mark.parametrize("seed", range(8))
def test_the_ground_is_labelled_as_by_day_in_any_light(seed):
    rng = np.random.default_rng(seed)
    spoilers = {"fog": rng.uniform(0.6, 2)} if seed % 2 else {"shadow": rng.uniform(0, 0.4)}
    floor = dataclasses.replace(DAY, light=tuple(rng.uniform(0.35, 0.9, 3)), **spoilers)
    day, ours = labels([DAY.frame()]), labels([floor.frame(index, noise=3) for index in range(8)])
    assert np.mean(ours[day > 0] == day[day > 0]) > 0.93


def test_daylight_is_left_alone():
    frame = DAY.frame()
    assert Balancer(ViewSettings()).balanced(frame)[0] is frame


def test_a_cast_is_taken_out_of_whole_frames():
    dusk = dataclasses.replace(DAY, light=(0.66, 0.44, 0.28)).frame()
    assert Balancer(ViewSettings()).balanced(dusk)[0][600:, 600:680].mean(axis=(0, 1)) == pytest.approx([84] * 3, abs=4)


def test_it_slows_as_the_light_fails_and_then_stops_and_says_why():
    floors = [dataclasses.replace(DAY, light=(share,) * 3) for share in (1, 0.4, 0.06)]
    day, night, dark = (last_drive([floor.frame(i, 1.8 if floor == DAY else 5) for i in range(10)]) for floor in floors)
    assert day.command.speed > 1.3 * night.command.speed > 0
    assert (dark.command, dark.state) == (Command(), "too dark or hazy to see")


def test_it_stops_in_fog_that_hides_the_road():
    floor = dataclasses.replace(DAY, fog=0.04)
    drive = last_drive([floor.frame(index) for index in range(10)])
    assert drive.command.speed == 0 and drive.state != "driving"


@pytest.mark.parametrize("seed", range(6))
def test_no_picture_makes_the_driver_or_the_detector_raise(seed):
    rng, driver, detector = np.random.default_rng(seed), Driver(DriverSettings()), HazardDetector(HazardSettings())
    driver.junctions.follow(ONWARDS)
    balancer, size = Balancer(ViewSettings()), rng.integers((64, 48), (900, 500)).tolist()
    colours = np.uint8(
        [(84, 84, 84), (28, 140, 68), (255, 255, 255), (40, 80, 130), (0, 0, 0), (254, 0, 0), (0, 0, 102)]
    )
    for index in range(12):
        patches = colours[rng.choice(len(colours), rng.integers(1, 90, 2), p=rng.dirichlet([0.6] * len(colours)))]
        frame = cv2.resize(patches * rng.choice([1.0, 0.5, 0.05]), size, interpolation=cv2.INTER_NEAREST).astype(
            np.uint8
        )
        drive = driver.update(frame, index / 10, index / 10)
        hazards = detector.update(frame, Outlook(index / 10, 0.0, drive.pose, 0.0, drive.path, None))
        assert np.isfinite([drive.command.speed, drive.command.turn_rate]).all() and hazards.vehicle >= 0
        assert balancer.balanced(frame)[0].shape == frame.shape


@pytest.mark.parametrize("values", [{"view.camera.ahead": -0.12, "view.camera.pitch": 0.5}, {"pedestrian.height": 1.7}])
def test_odd_mountings_work_in_poor_light(values):
    frame = dataclasses.replace(DAY, light=(0.5,) * 3).frame()
    hazards = HazardDetector(HazardSettings().updated(values)).update(frame, Outlook(0, 0, Pose(), 0, None, None))
    assert hazards.sightings.pedestrians == []


def test_a_clock_that_jumps_ahead_is_not_taken_for_a_long_drive():
    driver = Driver(DriverSettings())
    driver.junctions.follow(ONWARDS)
    driver.commands.record(0.0, 0.1, 0.0)
    for index, stamp in enumerate((0.1, 0.2, 3600.0)):
        driver.update(DAY.frame(index), stamp, stamp)
    assert driver.junctions.progress.travelled < 0.15


def test_it_does_not_drive_over_open_floor():
    bare = dataclasses.replace(DAY, lines=(DAY.road,) * 2, verge=DAY.road)
    assert last_drive([bare.frame(index) for index in range(3)]).command.speed == 0


@pytest.mark.parametrize("seed", range(3))
def test_rain_covers_a_tenth_of_the_frame_and_its_streaks_come_out(seed):
    rng, rain = np.random.default_rng(seed), Rain(seed, 1280, 720)
    speckled = rng.integers(0, 160, (720, 1280, 3), np.uint8)  # so that a drop always changes what it covers
    assert np.mean(np.abs(rain.fall(speckled, seed, rng) - speckled.astype(int)).max(axis=2) > 10) > 0.1
    grey = np.full_like(speckled, 70)
    wet = rain.fall(grey, seed, rng)
    assert np.mean(Grain.of(wet).unstreaked(wet) > 90) < 0.25 * np.mean(wet > 90)


def test_a_drop_does_not_paint_verge_on_the_road():
    rng, rain, frame = np.random.default_rng(0), Rain(0, 1280, 720), DAY.frame()
    cv2.circle(frame, (640, 480), 30, DAY.verge, -1)
    ground = labels([rain.fall(frame, 0, rng)] * 2)
    assert Surface.VERGE not in ground[25:36, :40] and Surface.VERGE in ground[:15, 20:40]


def lane_from_above():
    return np.pad(np.full((23, 100), Surface.ROAD, np.uint8), ((39, 39), (0, 0)), constant_values=Surface.VERGE)


def room_after(*views):
    road = RoadMap(0.01, 1.2)
    for view in views:
        road.update(view, Pose(), in_rain=True)
    return road.clearance_at(np.array([0.5, 0.0]))


def test_one_spoilt_view_does_not_block_a_road_but_several_do():
    clear, barred = lane_from_above(), lane_from_above()
    barred[:, 49:52] = Surface.VERGE
    assert room_after(clear, clear, barred) > 0.45
    assert room_after(barred) == room_after(*[clear] * 20, *[barred] * 3) == 0


def test_a_speck_does_not_block_a_road():
    view = lane_from_above()
    view[49:52, 49:52] = Surface.LINE
    assert room_after(view) > 0.45


def test_one_row_of_blurred_stripes_is_not_taken_for_brighter_light():
    shape = (20, 32)
    ahead = np.zeros(shape, bool)
    ahead[:3] = True
    meter = LightMeter(LightSettings(), np.full(shape, 0.5), np.ones(shape, bool), ahead)
    grid = np.full((*shape, 3), 84, np.float32)
    grid[6] *= np.resize([1.14, 1.28, 1.28], 32)[:, None]
    for _ in range(30):
        meter.update(grid, 1.0)
    assert meter.gains[6] == pytest.approx(1, rel=0.15)
