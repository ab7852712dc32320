"""Video as phones, recorders and cameras give it, and its marked copies."""

import json
import os
import resource
import subprocess
import sys

import av
import numpy as np
import pytest
from alpr_scenes import drive_by, street
from media_files import film, read, texts
from PIL import Image

from lpr_agent.bringup.recordings import events
from lpr_agent.errors import LprError

FRAMES = drive_by("KX 582 TR")


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_a_video_is_turned_as_a_player_turns_it(tmp_path, quarters, mirrored):
    upright = FRAMES[3]
    stored = np.rot90(np.fliplr(upright) if mirrored else upright, -quarters)
    shots = list(events([str(film(tmp_path / "phone.mov", [stored] * 2, turn=(90 * quarters, mirrored)))]))
    assert [np.abs(shot.decode().astype(int) - upright).mean() < 4 for shot in shots] == [True, True]


@pytest.mark.parametrize("suffix", ["mkv", "mp4", "flv", "ts"])
def test_sound_may_run_on_after_the_pictures(tmp_path, capsys, suffix):
    status, records, _ = read(capsys, film(tmp_path / f"gate.{suffix}", FRAMES, sound_s=5))
    assert (status, texts(records), records[-1]["frames"]) == (0, ["KX582TR"], 12)


@pytest.mark.parametrize(("suffix", "muxing"), [("mkv", {}), ("flv", {}), ("mp4", {"movflags": "faststart"})])
def test_a_cut_off_video_with_sound_says_so(tmp_path, suffix, muxing):
    noise = list(np.random.default_rng(0).integers(256, size=(60, 48, 64, 3), dtype=np.uint8))
    video = film(tmp_path / f"gate.{suffix}", noise, sound_s=6, **muxing)
    os.truncate(video, video.stat().st_size // 2)
    with pytest.raises(LprError, match="cut off after"):
        list(events([str(video)]))


def test_tags_may_be_in_any_encoding(tmp_path, capsys):
    video = film(tmp_path / "gate.mov", FRAMES)
    video.write_bytes(video.read_bytes().replace(b"VideoHandler", "Vidéo à 10 s".encode("latin-1")))
    status, records, _ = read(capsys, video)
    assert (status, texts(records)) == (0, ["KX582TR"])


def test_reading_goes_on_past_a_damaged_frame(tmp_path, capsys):
    video = film(tmp_path / "gate.avi", FRAMES, "mjpeg", pixels="yuvj420p")
    with av.open(str(video)) as file:
        second = bytes(list(file.demux())[1])
    video.write_bytes(video.read_bytes().replace(second, bytes(len(second))))
    status, records, err = read(capsys, video)
    assert (status, texts(records), records[-1]["frames"]) == (0, ["KX582TR"], 11) and "1 damaged" in err


@pytest.mark.parametrize(("words", "size"), [([], "1920x1080"), (["--resolution", "1280x720"], "1280x720")])
def test_a_camera_is_asked_for_a_high_resolution(tmp_path, capsys, monkeypatch, words, size):
    """A stand-in for one that has no MJPEG."""
    clip, asked, seen, real_open = film(tmp_path / "seen.mp4", [FRAMES[5]] * 3), [], [], av.open

    def open_camera(device, mode, form, container_options):
        asked.append((device, form, container_options))
        if "input_format" in container_options:
            raise av.ArgumentError(22, "Invalid argument")
        return real_open(str(clip))

    def interrupt(tracker, image, time_s):
        seen.append(image)
        raise KeyboardInterrupt

    monkeypatch.setattr(av, "open", open_camera)
    monkeypatch.setattr("lpr_agent.alpr.PlateTracker.update", interrupt)
    assert read(capsys, "63", *words)[0] == 130 and np.abs(seen[0].astype(int) - FRAMES[5]).mean() < 4
    assert asked[:2] == [
        ("/dev/video63", "v4l2", {"video_size": size, "input_format": "mjpeg"}),
        ("/dev/video63", "v4l2", {"video_size": size}),
    ]


def test_a_marked_video_keeps_every_frame_when_the_size_is_odd_and_changes(tmp_path, capsys):
    with (tmp_path / "gate.mjpeg").open("wb") as file:
        for index, frame in enumerate(FRAMES):
            Image.fromarray(frame).resize((481, 271) if index < 6 else (640, 360)).save(file, "JPEG")
    assert read(capsys, tmp_path / "gate.mjpeg", "--annotate", tmp_path / "out")[0] == 0
    with av.open(str(tmp_path / "out" / "gate.mp4")) as copy:
        frames = [(frame.width, frame.height, frame.time) for frame in copy.decode(video=0)]
        assert copy.streams.video[0].codec_context.name == "h264"  # which browsers play
    assert frames == [(482, 272, pytest.approx(index / 25)) for index in range(12)]


@pytest.mark.parametrize("room", [0, 6000])
def test_a_full_disk_costs_the_copies_but_no_read(tmp_path, room):
    Image.fromarray(street(("MH 374 ZE", 200, 260, 130))).save(tmp_path / "a.jpg")
    film(tmp_path / "b.mp4", FRAMES)
    ran = subprocess.run(
        [sys.executable, "-B", "-m", "lpr_agent", "read", "--json", tmp_path, "--annotate", tmp_path / "out"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    records = list(map(json.loads, ran.stdout.splitlines()))
    assert (ran.returncode, texts(records), records[-1]["frames"]) == (1, ["MH374ZE", "KX582TR"], 12)
    assert "a.jpg: no copy" in ran.stderr and "b.mp4: no copy" in ran.stderr
    named = [record[key] for record in records for key in ("copy", "crop") if key in record]
    assert list(map(str, (tmp_path / "out").iterdir())) == named and all(Image.open(name).load() for name in named)
