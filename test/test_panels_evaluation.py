import json

import pytest
from panel_scenes import Car, photograph, strip
from PIL import Image

from lpr_agent.cli.main import main

LABELS = """file,text,bay,panel_width_px
car.png,KX58,3,82
car.png,KX58,,82
car.png,KX58,4,82
empty.png,KX58,3,82
empty.png,KX58,3,40
"""


@pytest.fixture
def folder(tmp_path):
    for name, image in {"car": photograph(Car()), "empty": photograph(), "strip": strip("AB12")}.items():
        Image.fromarray(image).save(tmp_path / f"{name}.png", compress_level=0)
    return tmp_path


@pytest.mark.parametrize(
    "labels", [LABELS, "\ufeff" + LABELS.replace("\n", "\r\n"), LABELS.replace(",", ";").replace("KX58", "kx 58")]
)
def test_wrong_bays_and_withheld_reads_count_against_accuracy(folder, capsys, labels):
    (folder / "labels.csv").write_bytes(labels.encode())
    assert main(["eval", "panels", str(folder), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert [summary[key] for key in ("images", "right", "wrong", "withheld", "accuracy")] == [4, 2, 1, 1, 0.5]


def test_strips_are_reported_for_people(folder, capsys):
    (folder / "labels.csv").write_text("file,text\nstrip.png,AB12\nstrip.png,AB13\n")
    assert main(["eval", "strips", str(folder)]) == 0
    output = capsys.readouterr().out
    assert "labelled AB13, read AB12" in output
    assert "1 of 2 right" in output


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (None, "has no labels.csv"),
        ("file,text\n", "lists no images"),
        ("file,text\ngone.png,AB12\n", "gone.png"),
        ("file,text\ncar.png,\n", "line 2: a row needs"),
        ("file,text,bay\ncar.png,AB12,12\n", "line 2: bay must be"),
        ("file,text,panel_width_px\ncar.png,AB12,wide\n", "line 2: panel_width_px must be"),
        ("file,text,panel_width_px\ncar.png,AB12,20\n", "is 60 px wide"),
    ],
)
def test_bad_labels_give_one_line(folder, capsys, labels, cause):
    if labels is not None:
        (folder / "labels.csv").write_text(labels)
    assert main(["eval", "panels", str(folder)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
