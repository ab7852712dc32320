import json

import pytest
from alpr_scenes import box, plate, street
from PIL import Image

from lpr_agent.alpr.labels import Label, read_labels
from lpr_agent.cli.main import main
from lpr_agent.errors import LprError

CAR = ("KX 582 TR", 200, 260, 130)
BOX = ",".join(map(str, box(*CAR)))
HEADER = "file,x,y,w,h,text\n"


def labelled(folder, rows, **images):
    folder.mkdir(exist_ok=True)
    (folder / "labels.csv").write_text(HEADER + rows)
    for name, image in images.items():
        Image.fromarray(image).save(folder / f"{name}.png")
    return folder


def test_a_folder_is_scored(tmp_path, capsys):
    rows = f"a.png,{BOX},kx-582 tr\nb.png,{BOX},ZZ99\nc.png,{BOX},\nd.png,0,0,520,112,MH3O4ZE\ngone.png,{BOX},AB12\n"
    labelled(tmp_path, rows, a=street(CAR), b=street(CAR), c=street(), d=plate("MH 304 ZE"))
    assert main(["eval", "plates", str(tmp_path), "--json"]) == 1
    out, err = capsys.readouterr()
    summary = json.loads(out)
    assert [summary[key] for key in ("plates", "found", "read", "reads_per_image")] == [4, 0.75, 0.6667, 0.75]
    assert [miss["read"] for miss in summary["misses"]] == [["KX582TR"], []] and "gone.png" in err


@pytest.mark.parametrize(
    "text",
    [
        "\ufefffile,x,y,w,h,text\r\na.jpg,1,2,30,10,AB/12\r\n",
        "My plates\n\nFile;X;Y;W;H;Text\n;;;;;\na.jpg;1;2;30.0;10;ab / 1-2\n",
        'text\tfile\tx\ty\tw\th\tnote\n"AB/12"\ta.jpg\t1\t2\t30\t10\tblurred\n',
    ],
)
def test_labels_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "labels.csv").write_bytes(text.encode())
    assert read_labels(tmp_path) == {tmp_path / "a.jpg": [Label((1, 2, 30, 10), ("AB", "12"))]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        (HEADER, "lists no images"),
        (HEADER + "a.jpg,1,2,nan,4,AB", "line 2: x,y,w,h must be"),
        (HEADER + "a.jpg,1,2,,4,AB", "line 2: x,y,w,h must be"),
        (HEADER + ",1,2,3,4,AB", "line 2: no file"),
    ],
)
def test_bad_labels_name_their_fault(tmp_path, text, cause):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(LprError, match=cause):
        read_labels(tmp_path)


def test_the_benchmark_runs_every_part(tmp_path, capsys):
    for name in ("openalpr_eu", "openalpr_us", "openalpr_br"):
        labelled(tmp_path / name, f"day.png,{BOX},KX582TR\n", day=street(CAR))
    ride = dict.fromkeys(("day", "night001_t00386", "night001_t00403"), street(CAR))
    labelled(tmp_path / "ro_dashcam", "".join(f"{name}.png,{BOX},KX582TR\n" for name in ride), **ride)
    labelled(tmp_path / "no_plates", "", a=street())
    labelled(tmp_path / "crops_us", "a.png,0,0,520,112,KX582TR\n", a=plate(CAR[0]))
    labelled(tmp_path / "crops_two_row", "a.png,0,0,300,210,\n", a=plate("KXR/5827"))
    assert main(["eval", "alpr", str(tmp_path), "--size", "0.004", "--json"]) == 0
    parts = {record["part"]: record["rows"] for record in map(json.loads, capsys.readouterr().out.splitlines())}
    assert parts["photos"][-1]["read"] == parts["crops"][0]["read"] == parts["dashcam"][0]["read"] == 1
    assert parts["no_plates"][0]["false_reads_per_image"] == parts["two_rows"][1]["as_one_row"] == 0
    assert [row["found"] for row in parts["small_plates"] if row["method"] == "pyramid of features"] == [1, 1]
    assert [(row["images"], row["found"]) for row in parts["night"] + parts["weather"]] == [(1, 1), *[(3, 1)] * 3]
    assert parts["video"][0]["one_event"] == parts["video"][0]["voted_right"] == 1
