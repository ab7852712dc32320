import dataclasses
import json
import math
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from floors import BARREL, Floor

from lpr_agent.cli.main import main
from lpr_agent.driving.driver import Driver
from lpr_agent.encoding import encode
from lpr_agent.racing.setup import prepare_robot
from lpr_agent.vision.lens import Lens

RECORDING = Path(__file__).parent / "data" / "turtle.mcap"
PALE, WOOD, CARPET = (190, 185, 172), (170, 120, 70), (70, 70, 75)
WHITE, YELLOW, BLACK, BLUE, RED = (250, 250, 246), (235, 200, 45), (25, 25, 28), (35, 80, 200), (200, 30, 30)
TAPES = [(PALE, YELLOW, WHITE), (PALE, BLACK, BLACK), (WOOD, WHITE, BLUE), (CARPET, RED, WHITE), (WOOD, BLACK, WHITE)]


def photograph(floor, folder, count=3):
    folder.mkdir()
    for index in range(count):
        moved = dataclasses.replace(floor, offset=0.02 * (index - 1), yaw=0.06 * (1 - index))
        (folder / f"{index}.jpg").write_bytes(encode(moved.frame(index, 4), ".jpg"))
    return str(folder)


def calibrate(capsys, *words):
    assert main(["calibrate", "--json", *map(str, words)]) == 0, capsys.readouterr().err
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("seed", range(len(TAPES)))
def test_the_file_that_it_writes_finds_the_lane(seed, tmp_path, capsys):
    rng, (road, *lines) = np.random.default_rng(seed), TAPES[seed]
    degrees, width = rng.uniform(75, 110), rng.uniform(0.25, 0.4)
    lens, mount = Lens.ideal(640, 480, math.radians(degrees)), (rng.uniform(0.1, 0.2), rng.uniform(0.15, 0.5))
    floor = Floor(lens, *mount, width, road, tuple(lines), road, shadow=0.3)
    out = tmp_path / "robot.yaml"
    found = calibrate(
        capsys, photograph(floor, tmp_path / "frames"), "--fov", degrees, "--lane-width", width, "--out", out
    )
    assert found["camera"]["height"] == pytest.approx(floor.height, rel=0.04)
    assert found["camera"]["pitch"] == pytest.approx(floor.pitch, abs=0.01)
    assert cv2.imread(found["picture"]).shape[0] > 300

    driver = Driver(prepare_robot([out]).settings["lane_driver"])
    astray = dataclasses.replace(floor, offset=0.04, light=(0.8, 0.7, 0.6))
    path = driver.update(astray.frame(9, 4), 0.0, 0.0).path
    assert path.points[-3:, 1] == pytest.approx([-0.04] * 3, abs=0.025)


def test_a_video_with_a_calibration_file(tmp_path, capsys):
    floor = Floor(BARREL, 0.14, 0.38, 0.3, PALE, (YELLOW, WHITE), PALE)
    video = cv2.VideoWriter(str(tmp_path / "lane.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, (640, 480))
    for index in range(4):
        video.write(floor.frame(index)[..., ::-1])
    video.release()
    matrices = {"camera_matrix": BARREL.matrix.ravel().tolist(), "distortion_coefficients": list(BARREL.distortion)}
    info = {"image_width": 640, "image_height": 480, **{name: {"data": data} for name, data in matrices.items()}}
    (tmp_path / "ost.yaml").write_text(yaml.safe_dump(info))
    words = ("--camera-info", tmp_path / "ost.yaml", "--lane-width", 0.3, "--out", tmp_path / "out.yaml")
    camera = calibrate(capsys, tmp_path / "lane.avi", *words)["camera"]
    assert (camera["height"], camera["pitch"]) == pytest.approx((0.14, 0.38), abs=0.005)


def test_a_bag_brings_its_own_calibration_and_an_earlier_file_is_kept(tmp_path, capsys):
    (tmp_path / "robot.yaml").write_text("mine")
    found = calibrate(capsys, RECORDING, "--lane-width", 0.3, "--out", tmp_path / "robot.yaml")
    assert (found["camera"]["height"], found["camera"]["pitch"]) == pytest.approx((0.14, 0.38), abs=0.005)
    assert (tmp_path / "robot.yaml.1").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["bare", "--fov", "70"], 1, "no frame shows a straight lane"),
        (["bare"], 2, "give --fov or --camera-info"),
        (["bare", "--camera-info", "notes.yaml"], 1, "not a camera calibration"),
        (["bare", "--fov", "70", "--lane-width", "30"], 2, "is in metres"),
        (["missing.mcap"], 1, "missing.mcap: No such file"),
        (["cut.mcap"], 1, "cut.mcap: the bag is damaged or cut off"),
        ([str(RECORDING), "--topic", "/front"], 1, "give --topic one of /turtle/camera/image_raw/compressed"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(words, status, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    photograph(Floor(road=PALE, lines=(PALE, PALE), verge=PALE), tmp_path / "bare", 1)
    (tmp_path / "notes.yaml").write_text("fov: 70")
    (tmp_path / "cut.mcap").write_bytes(RECORDING.read_bytes()[:100_000])
    assert main(["calibrate", "--lane-width", "0.3", *words]) == status
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not (tmp_path / "runs").exists()
