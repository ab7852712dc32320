import itertools
import math
import re

import numpy as np
import pytest

from lpr_agent.arena.effects import CameraEffects
from lpr_agent.arena.seeds import plates
from lpr_agent.arena.settings import EffectsSettings
from lpr_agent.arena.traffic import PROFILES, schedules
from lpr_agent.geometry import Pose, wrap

STEP = 0.01


def spells(schedule, seconds=60):
    """Each whole spell of walking, turning or standing: its kind, duration, speed and turn rate."""
    poses = [schedule.pose(time) for time in np.arange(0, seconds, STEP)]
    rates = [(math.dist(a[:2], b[:2]) / STEP, abs(wrap(b.yaw - a.yaw)) / STEP) for a, b in itertools.pairwise(poses)]
    kinds = itertools.groupby(rates, lambda rate: "move" if rate[0] > 1e-6 else "turn" if rate[1] > 1e-6 else "wait")
    return [(kind, len(group := list(run)) * STEP, *group[len(group) // 2]) for kind, run in kinds][1:-1]


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("seed", range(3))
def test_a_pedestrian_crosses_waits_and_turns(classic, profile, seed):
    limits, found = PROFILES[profile], spells(schedules(classic, seed, profile)["pedestrian_1"])
    assert re.fullmatch("(wait)?(turn)?(movewaitturn)+(move)?(wait)?", "".join(spell[0] for spell in found))
    for kind, duration, speed, _ in found:
        low, high = {"move": limits.pedestrian_speed, "wait": limits.pedestrian_wait_s, "turn": (1.5, 1.5)}[kind]
        assert low - 0.025 <= (speed if kind == "move" else duration) <= high + 0.025
        assert kind != "move" or duration * speed == pytest.approx(0.44, abs=0.025)


@pytest.mark.parametrize("profile", PROFILES)
def test_the_truck_circles_clockwise_and_stops_to_pivot(classic, profile):
    truck, (low, high) = schedules(classic, 1, profile)["truck"], PROFILES[profile].truck_speed
    found = spells(truck)
    assert all(low - 1e-6 <= speed <= high + 1e-6 for kind, _, speed, _ in found if kind == "move")
    assert [rate for kind, _, _, rate in found if kind != "move"] == pytest.approx(
        [2.0] * sum(f[0] == "turn" for f in found)
    )
    bearings = np.unwrap([math.atan2(truck.pose(time).y, truck.pose(time).x) for time in range(60)])
    assert (np.diff(bearings) < 0).all()


def test_seeds_differ_and_repeat(classic):
    def draw(seed):
        return plates(classic, seed), [schedule.pose(7.0) for schedule in schedules(classic, seed, "fast").values()]

    assert draw(1) == draw(1) != draw(2)
    assert all(re.fullmatch(r"[A-Z]{2}\d\d", plate) for plate in plates(classic, 1).values())


def test_a_body_keeps_to_its_schedule_with_commands_a_frame_late(classic):
    truck, period = schedules(classic, 3, "fast")["truck"], 0.066
    pose, command, worst = truck.pose(0), (0, 0, 0), 0
    for time in np.arange(0, 30, period):
        worst = max(worst, math.dist(pose[:2], truck.pose(time)[:2]))
        (forward, left, turn), command = command, truck.velocity(pose, time, period)
        pose = pose.then(Pose(yaw=turn * period / 2)).then(Pose(forward * period, left * period, turn * period / 2))
    assert worst < 0.08


def test_camera_noise_has_the_competitions_strength_and_follows_the_seed():
    grey = np.full((120, 160, 3), 84, np.uint8)

    def frame(seed, stamp):
        return CameraEffects(EffectsSettings(seed=seed)).apply(grey, stamp)

    assert frame(1, 0.5).mean() == pytest.approx(84, abs=0.05)
    assert frame(1, 0.5).std() / 255 == pytest.approx(0.007, rel=0.03)
    assert (frame(1, 0.5) == frame(1, 0.5)).all()
    assert (frame(1, 0.5) != frame(1, 0.566)).mean() > 0.5 < (frame(1, 0.5) != frame(2, 0.5)).mean()


def test_the_stated_share_of_frames_is_lost():
    effects, pixel = CameraEffects(EffectsSettings(drop_share=0.2)), np.zeros((1, 1, 3), np.uint8)
    assert np.mean([effects.apply(pixel, 0.066 * index) is None for index in range(2000)]) == pytest.approx(
        0.2, abs=0.03
    )
