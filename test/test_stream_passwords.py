"""A camera's password is never shown, and need not be on the command line."""

import base64
import contextlib
import http.server
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from alpr_scenes import drive_by
from media_files import film, read, texts

from lpr_agent.cli.main import main

ADDRESS = "rtsp://admin:hunter2@127.0.0.1/live"
SLIPS = [
    "rtsp:/admin:hunter2@127.0.0.1/live",
    "rtsp//admin:hunter2@127.0.0.1/live",
    "rtsp:admin:hunter2@127.0.0.1/live",
    "rtsp;//admin:hunter2@127.0.0.1/live.mp4",
    "rtsp:\\\\admin:hunter2@127.0.0.1\\live",
    " rtsp://admin:hunter2@127.0.0.1/run.mcap",
    "admin:hunter2@rtsp://127.0.0.1/live",
    "admin:hunter2@127.0.0.1",
    "admin@hunter2:127.0.0.1/live",
    "rtsp:/admin@hunter2:127.0.0.1/live",
    "rtsp:/admin:pass@hunter2.127.0.0.1/live",
    "admin:hun'ter\"2hunter2@127.0.0.1:554/snapshot.jpg",
    "127.0.0.1/video.cgi?user=admin&pwd=hunter2",
    "127.0.0.1:554/user=admin_password=hunter2_channel=1.sdp",
]


def shown(capsys, *words):
    with contextlib.suppress(SystemExit):
        assert main(list(words)) != 0
    return "".join(capsys.readouterr())


@pytest.mark.parametrize(
    "words",
    [
        ["{}"],
        ["read", "a.jpg", "--json", "{}", "--jsno"],
        ["read", "a.jpg", "--camera={}"],
        ["read", "a.jpg", "--threads", "{}"],
        ["read", "a.jpg", "--precision", "{}"],
        ["eval", "plates", "{}"],
        ["calibrate", "{}", "--lane-width", "0.3"],
        ["vehicle", "wheels", "{}"],
    ],
)
def test_no_error_echoes_a_password(capsys, words):
    """None of these gets as far as opening the address."""
    for address in (ADDRESS, *SLIPS):
        text = shown(capsys, *(word.format(address) for word in words))
        assert text and "hunter2" not in text, address


def test_an_option_that_was_guessed_at_does_not_echo_it(capsys):
    for words in (["--password", "hunter2"], ["--password=hunter2"]):
        text = shown(capsys, "read", "a.jpg", *words)
        assert "--password" in text and "hunter2" not in text
    for words in (["-phunter2"], ["--user", "admin:hunter2"], ["--auth=admin:hunter2"], ["--json", "hunter2"]):
        assert "hunter2" not in shown(capsys, "read", "a.jpg", *words)


def test_an_address_never_becomes_a_folders_name(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "hunter2" not in shown(capsys, "read", "--annotate", ADDRESS, "a.jpg")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"]])
def test_a_mistyped_address_is_explained_without_it(capsys, form):
    text = shown(capsys, "read", *form, *SLIPS, "admin:hunter2127.0.0.1/live", "admin:hunter2127.0.0.1/a.jpg")
    assert "hunter2" not in text and text.count("starts with one of rtsp://") == len(SLIPS) + 2


def test_a_missing_file_is_still_named(tmp_path, capsys):
    names = [str(tmp_path / name) for name in ("car@2x.png", "09:15:02.jpg", "day=1/a.mp4")]
    _, records, _ = read(capsys, *names)
    assert records == [{"file": name, "error": "No such file or directory"} for name in names]


@pytest.mark.parametrize("form", ["http://admin:${GATE}@PLACE/clip", "http://PLACE/clip?password=${GATE}"])
def test_a_password_can_come_from_the_environment(tmp_path, capsys, monkeypatch, form):
    password, clip = "hunter2 @/#?&%41é", film(tmp_path / "clip.mkv", drive_by("KX 582 TR")).read_bytes()

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            signed_in = (
                self.headers["Authorization"] == f"Basic {base64.b64encode(f'admin:{password}'.encode()).decode()}"
            )
            allowed = signed_in or parse_qs(urlsplit(self.path).query) == {"password": [password]}
            self.send_response(200 if allowed else 401)
            self.send_header("WWW-Authenticate", 'Basic realm="gate"')
            self.send_header("Content-Length", str(len(clip) * allowed))
            self.end_headers()
            self.wfile.write(clip * allowed)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = form.replace("PLACE", f"127.0.0.1:{server.server_port}")
        monkeypatch.delenv("GATE", raising=False)
        outcomes = [read(capsys, address)]
        for value in ("hunter2", password):
            monkeypatch.setenv("GATE", value)
            outcomes.append(read(capsys, address))
        server.shutdown()
    unset, wrong, right = outcomes
    assert (right[0], texts(right[1])) == (0, ["KX582TR"]) and "hunter2" not in str(outcomes)
    assert "GATE, which is not set" in unset[1][0]["error"] and "401" in wrong[1][0]["error"]
