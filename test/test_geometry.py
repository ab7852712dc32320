import math

import numpy as np
import pytest
import shapely

from lpr_agent.geometry import Polyline, Pose, wrap
from lpr_agent.motion import LimitSettings
from lpr_agent.vision.camera import Camera, CameraSettings
from lpr_agent.vision.colours import mask
from lpr_agent.vision.lens import Lens

SEEDS = pytest.mark.parametrize("seed", range(10))


@SEEDS
def test_projection_agrees_with_shapely(seed):
    rng = np.random.default_rng(seed)
    vertices, points = rng.normal(size=(8, 2)).cumsum(axis=0), rng.normal(size=(20, 2)) * 2
    along, offsets = Polyline(vertices).project(points)
    line = shapely.LineString(vertices)
    assert np.abs(offsets) == pytest.approx(shapely.distance(line, shapely.points(points)))
    assert np.linalg.norm(Polyline(vertices).at(along) - points, axis=1) == pytest.approx(np.abs(offsets))


def test_left_of_a_line_is_positive():
    assert Polyline(np.array([[0.0, 0.0], [0.0, 2.0]])).locate(np.array([-0.5, 1.5])) == pytest.approx((1.5, 0.5))


@SEEDS
def test_an_arc_driven_in_parts_ends_where_the_whole_does(seed):
    x, y, yaw, distance, turn = np.random.default_rng(seed).normal(size=5)
    start = Pose(x, y, yaw)
    assert start.driven(0.3 * distance, 0.3 * turn).driven(0.7 * distance, 0.7 * turn) == pytest.approx(
        start.driven(distance, turn)
    )
    assert start.then(Pose().driven(distance, turn)) == pytest.approx(start.driven(distance, turn))


def test_interpolation_takes_the_short_way_round():
    assert abs(wrap(Pose(yaw=3.0).towards(Pose(yaw=-3.0), 0.5).yaw)) == pytest.approx(math.pi)


@SEEDS
def test_a_pixel_and_its_place_on_the_ground_are_inverses(seed):
    rng = np.random.default_rng(seed)
    mount = CameraSettings(height=rng.uniform(0.05, 1), ahead=0.1, pitch=rng.uniform(0, 0.8))
    camera = Camera(mount, Lens.ideal(640, 480, rng.uniform(1, 2.4)))
    place = rng.uniform((0.3, -1), (3, 1))
    assert camera.ground(*camera.pixels(*place)) == pytest.approx(place)


def test_the_sky_is_not_on_the_ground():
    assert Camera(CameraSettings(), Lens.ideal(1280, 720, 2.35)).ground(640, 100) is None


def test_a_hue_range_may_wrap_round_red():
    hsv = np.array([[[175, 200, 200], [3, 200, 200], [90, 200, 200], [3, 10, 200]]], np.uint8)
    assert (mask(hsv, (170, 100, 100, 8, 255, 255)) > 0).tolist() == [[True, True, False, False]]


@SEEDS
def test_braking_from_the_approach_speed_uses_up_the_distance(seed):
    distance, final, delay = np.random.default_rng(seed).uniform((0.5, 0, 0), (3, 1, 0.2))
    limits = LimitSettings()
    speed = limits.approach_speed(distance, final, delay)
    assert speed * delay + (speed**2 - final**2) / (2 * limits.braking) == pytest.approx(distance)


def test_travel_time_counts_the_run_up():
    limits = LimitSettings(acceleration=2.0)
    assert limits.travel_time(0.25, 0.0, 5.0) == pytest.approx(0.5)
    assert limits.travel_time(1.25, 0.0, 1.0) == pytest.approx(1.5)
