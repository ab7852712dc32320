import json

import pytest
from panel_scenes import Car, photograph, strip
from PIL import Image

from lpr_agent.cli.main import main


@pytest.fixture
def frame(tmp_path):
    path = tmp_path / "frame.png"
    Image.fromarray(photograph(Car("KX58", bay=3))).save(path)
    return path


def test_a_frame_gives_its_plate_and_bay(frame, capsys):
    assert main(["read", "--reader", "panel", "--json", str(frame)]) == 0
    record = json.loads(capsys.readouterr().out)
    (plate,) = record["plates"]
    assert (record["file"], plate["text"], plate["bay"]) == (str(frame), "KX58", 3)
    assert record["cpu_ms"] > 0 and plate["confidence"] > 0.5 and len(plate["box"]) == 4


def test_a_strip_has_no_bay(tmp_path, capsys):
    Image.fromarray(strip("QT07")).save(tmp_path / "strip.png")
    assert main(["read", "--reader", "panel", "--cropped", "--json", str(tmp_path)]) == 0
    (plate,) = json.loads(capsys.readouterr().out)["plates"]
    assert (plate["text"], plate["bay"], plate["box"]) == ("QT07", None, [0, 0, 100, 20])


def test_a_bad_file_fails_alone(frame, capsys):
    (frame.parent / "empty.jpg").touch()
    assert main(["read", "--reader", "panel", "--json", str(frame.parent)]) == 1
    bad, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert bad == {"file": str(frame.parent / "empty.jpg"), "error": "not an image: the file is empty"}
    assert good["plates"][0]["text"] == "KX58"


def test_the_table_shows_the_bay(frame, capsys):
    assert main(["read", "--reader", "panel", str(frame)]) == 0
    assert "KX58 bay 3" in capsys.readouterr().out
