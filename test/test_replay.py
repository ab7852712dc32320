"""Three recorded seconds of the turtle on its course, as a regression test of the whole agent."""

import dataclasses
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from commands import Command

from lpr_agent.arena.effects import packed
from lpr_agent.bringup.recordings import Shot, events
from lpr_agent.racing.parameters import preset_path

pytest.importorskip("rclpy")
STATES = {"driving": 29, "stopping": 1}  # the first frame comes before the route
RECORDING = Path(__file__).parent / "data" / "turtle.mcap"
PARAMS = ("--params", preset_path("tape"), "--params", preset_path("turtle"), "--course", "tape")


def replay(source, out, *words):
    command = Command("replay", source, *PARAMS, "--json", "--out", out, *words).wait()
    assert command.status == 0, command.err
    return json.loads(command.out)


def test_the_agent_does_what_it_did(tmp_path):
    result = replay(RECORDING, tmp_path)
    assert (result["frames"], result["states"], result["problems"]) == (30, STATES, [])
    assert [(plate["bay"], plate["text"]) for plate in result["plates"]] == [(1, "VG10")]
    assert result["distance_m"] == pytest.approx(0.22 * 2.9, rel=0.1)
    page = (tmp_path / "report.html").read_text()
    assert "VG10" in page and page.count("data:image/jpeg") > 8
    assert json.loads((tmp_path / "result.json").read_text()) == result


def test_an_sqlite_bag_of_raw_frames_with_a_gap_and_a_bad_frame(tmp_path):
    from rosbags.highlevel import AnyReader
    from rosbags.rosbag2 import Writer
    from rosbags.typesys import Stores, get_typestore

    types, shots = (
        get_typestore(Stores.ROS2_JAZZY),
        (event for event in events([str(RECORDING)]) if isinstance(event, Shot)),
    )
    with AnyReader([RECORDING]) as bag, Writer(tmp_path / "<b>bag", version=8) as writer:
        kinds = {"camera_info": "sensor_msgs/msg/CameraInfo", "image_raw": "sensor_msgs/msg/Image"}
        links = {name: writer.add_connection(f"/{name}", kind, typestore=types) for name, kind in kinds.items()}
        infos = [link for link in bag.connections if link.topic.endswith("camera_info")]
        for index, (shot, (link, _, data)) in enumerate(zip(shots, bag.messages(infos), strict=True)):
            rows, info = packed(shot.decode(), "yuv422_yuy2", 8), types.deserialize_cdr(data, link.msgtype)
            image = types.types[kinds["image_raw"]](
                info.header, 480, 640, "yuv422_yuy2", 0, rows.shape[1], rows.ravel()
            )
            image = dataclasses.replace(image, encoding="h264") if index == 3 else image
            for name, message in (("camera_info", info), ("image_raw", image)) if not 20 < index < 26 else ():
                writer.write(links[name], round((shot.time + 1.7e9) * 1e9), types.serialize_cdr(message, kinds[name]))
    result = replay(tmp_path / "<b>bag", tmp_path / "out")
    assert [plate["text"] for plate in result["plates"]] == ["VG10"]
    assert [problem["reason"].split(": ")[-1] for problem in result["problems"]] == [
        "the encoding is unknown",
        "no frames on /image_raw",
    ]
    assert "<b>" not in (tmp_path / "out" / "report.html").read_text()


def test_a_video(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "run.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, (640, 480))
    for event in events([str(RECORDING)]):
        if isinstance(event, Shot):
            video.write(np.ascontiguousarray(event.decode()[..., ::-1]))
    video.release()
    result = replay(tmp_path / "run.avi", tmp_path / "out", "--fov", 82)
    assert (result["states"], [plate["text"] for plate in result["plates"]]) == (STATES, ["VG10"])
