import http.server
import json
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import cv2
import pytest
from alpr_scenes import drive_by

from lpr_agent.cli.main import main
from lpr_agent.reading.addresses import without_secrets

READ = [sys.executable, "-c", "import sys; from lpr_agent.cli.main import main; sys.exit(main())", "read"]


def film(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame[..., ::-1])
    writer.release()
    return path


def test_a_video_gives_an_event_for_each_car_then_a_summary(tmp_path, capsys):
    video = film(tmp_path / "gate.avi", drive_by("KX 582 TR") + drive_by("MH 374 ZE"))
    assert main(["read", "--json", str(video), "--annotate", str(tmp_path / "out")]) == 0
    *events, summary = map(json.loads, capsys.readouterr().out.splitlines())
    assert [event["plates"][0]["text"] for event in events] == ["KX582TR", "MH374ZE"]
    assert events[0]["last_s"] < 1.25 and events[1]["first_s"] > 1.15
    assert all(Path(event["crop"]).stat().st_size for event in events)
    assert (summary["frames"], summary["passages"]) == (24, 2)
    assert cv2.VideoCapture(str(tmp_path / "out" / "gate.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 24


def test_a_cut_off_video_keeps_its_plates_and_says_so(tmp_path, capsys):
    video = film(tmp_path / "gate.avi", drive_by("KX 582 TR") * 4)
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 4])
    assert main(["read", "--json", str(video)]) == 1
    event, failure = map(json.loads, capsys.readouterr().out.splitlines())
    assert event["plates"][0]["text"] == "KX582TR" and "cut off" in failure["error"]


def test_no_password_survives_in_a_name():
    choose = random.Random(0)
    for _ in range(500):
        password = "".join(choose.choices(["SECRET", *"@:/?#&=%"], k=6))
        for address in (
            f"rtsp://admin:{password}@cam:554/live",
            f"http://cam/video?password={password}",
            f"rtsp://cam/user=admin&password={password}",
        ):
            assert "SECRET" not in without_secrets(address), address
    assert without_secrets("rtsp://admin:p@ss@cam.example:554/live") == "rtsp://cam.example:554"


@pytest.fixture
def camera():
    """An MJPEG camera that hangs up after each car. The event is set once it has been called a third time."""
    cars, finished = [drive_by("KX 582 TR"), drive_by("MH 374 ZE")], threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path != "/live" or not cars:
                finished.set()
                self.send_error(401)
                return
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace;boundary=frame")
            self.end_headers()
            for frame in cars.pop(0):
                jpeg = cv2.imencode(".jpg", frame[..., ::-1])[1].tobytes()
                for _ in range(3):
                    self.wfile.write(
                        b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)
                    )
                    time.sleep(0.04)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"admin:hunter2@127.0.0.1:{server.server_port}", finished
        server.shutdown()


def test_a_stream_resumes_after_a_drop_and_ctrl_c_loses_nothing(camera, tmp_path):
    place, finished = camera
    command = [*READ, "--json", f"http://{place}/live", "--annotate", str(tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as reader:
        finished.wait(60)
        reader.send_signal(signal.SIGTERM)
        out, err = reader.communicate(timeout=30)
    assert [json.loads(line)["plates"][0]["text"] for line in out.splitlines()] == ["KX582TR", "MH374ZE"]
    assert "trying again" in err and "hunter2" not in out + err + str(list(tmp_path.iterdir()))


def test_a_refused_stream_is_one_line_without_the_password(camera):
    addresses = [f"{scheme}://{camera[0]}/other?password=hunter2" for scheme in ("http", "rtsp", "ftp")]
    result = subprocess.run([*READ, *addresses], capture_output=True, text=True, timeout=60)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 3)
    assert "hunter2" not in result.stdout + result.stderr
