"""Folders as phones, scanners and recorders fill them."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from alpr_scenes import drive_by, street
from media_files import film, heic, read, texts
from PIL import Image

from lpr_agent.cli.main import main
from lpr_agent.errors import LprError
from lpr_agent.images import load_image
from lpr_agent.training.pictures import load_pictures

SCENE, OTHER = street(("KX 582 TR", 200, 260, 130)), street(("MH 374 ZE", 120, 200, 130), size=(480, 360))


def save(scene, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(scene).save(path, **options)
    return path


def save_pages(path):
    return save(SCENE, path, save_all=True, append_images=[Image.fromarray(OTHER).convert("L")])


def test_a_phones_folder_is_read_whole(tmp_path, capsys):
    (tmp_path / "a.HEIC").write_bytes(heic(SCENE))
    film(tmp_path / "b.avif", [SCENE], "libsvtav1", options={"preset": "12"})
    for name in ("c.jpg", "d.jp2", "e.tga"):
        save(SCENE, tmp_path / name)
    save(SCENE, tmp_path / "no_suffix", format="JPEG")
    save(SCENE, tmp_path / "with_preview.jpg", format="MPO", save_all=True, append_images=[Image.fromarray(OTHER)])
    film(tmp_path / "x.dpx", [SCENE], "dpx", pixels="rgb24", update="1")
    status, records, _ = read(capsys, tmp_path)
    assert (status, texts(records), len(records)) == (0, ["KX582TR"] * 8, 8)


def test_a_recorders_folder_is_read_whole(tmp_path, capsys):
    frames = drive_by("KX 582 TR")
    for name, form in {"a.mp4": None, "b.h264": None, "c.flv": None, "d.rec": "mpegts", "e.jpg": "matroska"}.items():
        film(tmp_path / name, frames, form=form)
    status, records, _ = read(capsys, tmp_path)
    assert (status, texts(records)) == (0, ["KX582TR"] * 5)
    assert [record["frames"] for record in records if "passages" in record] == [12] * 5
    assert len({record["last_s"] for record in records if "last_s" in record}) == 1


def test_whatever_is_passed_over_is_named(tmp_path, capsys):
    photo = save(SCENE, tmp_path / "car.jpg")
    strays = {
        "notes.txt": "Kennzeichen für später\n".encode() * 200,
        "list.m3u8": b"#EXTM3U\n#EXTINF:1,\ncar.jpg\n",
        "run.mcap": (Path(__file__).parent / "data" / "turtle.mcap").read_bytes(),
        "scan.pdf": save(SCENE, tmp_path / "scan.pdf").read_bytes(),
        "drawing.eps": save(SCENE[:8, :8], tmp_path / "drawing.eps").read_bytes(),
        ".hidden.jpg": photo.read_bytes(),
        **{f"{index}.xml": b"<plate/>" for index in range(25)},
    }
    for name, content in strays.items():
        (tmp_path / name).write_bytes(content)
    os.mkfifo(tmp_path / "pipe.jpg")
    status, records, err = read(capsys, tmp_path)
    assert (status, [record["file"] for record in records]) == (0, [str(photo)])
    assert all(name in err for name in (*list(strays)[:7], "pipe.jpg", "5 more .xml")), err


def test_linked_folders_are_read_once(tmp_path, capsys):
    save(SCENE, tmp_path / "card" / "car.jpg")
    save(OTHER, tmp_path / "private" / "car.jpg")
    (folder := tmp_path / "all").mkdir()
    for name, target in {"first": "card", "second": "card", "itself": "all", "up": "."}.items():
        (folder / name).symlink_to(tmp_path / target)
    status, records, err = read(capsys, folder)
    assert (status, [record["file"] for record in records]) == (0, [str(folder / "first" / "car.jpg")])
    assert "itself, second, up" in err


def test_a_folder_that_cannot_be_opened_is_an_error(tmp_path, capsys, monkeypatch):
    save(SCENE, tmp_path / "car.jpg")
    (locked := tmp_path / "locked").mkdir()

    def entries(path, listed=Path.iterdir):  # root can open any folder
        if path == locked:
            raise PermissionError(13, "Permission denied")
        return listed(path)

    monkeypatch.setattr(Path, "iterdir", entries)
    status, records, _ = read(capsys, tmp_path)
    assert (status, texts(records), records[1]) == (1, ["KX582TR"], {"file": str(locked), "error": "Permission denied"})


def test_every_page_of_a_tiff_is_read(tmp_path, capsys):
    status, records, _ = read(capsys, save_pages(tmp_path / "scan.tif"))
    assert (status, texts(records), [record["page"] for record in records]) == (0, ["KX582TR", "MH374ZE"], [1, 2])


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_every_frame_of_an_animation_is_read(tmp_path, capsys, suffix):
    later = Image.fromarray(street(("MH 374 ZE", 200, 260, 130)))
    records = read(capsys, save(SCENE, tmp_path / f"a.{suffix}", save_all=True, append_images=[later]))[1]
    assert texts(records) == ["KX582TR", "MH374ZE"]


def test_a_raw_files_preview_does_not_pass_for_the_photo(tmp_path, capsys):
    status, (record,), _ = read(capsys, save(SCENE[::4, ::4], tmp_path / "a.dng", format="TIFF", tiffinfo={254: 1}))
    assert status == 1 and "preview" in record["error"]


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_may_lack_its_last_bytes_but_not_its_picture(tmp_path, progressive):
    Image.fromarray(SCENE).save(whole := io.BytesIO(), "JPEG", quality=92, progressive=progressive)
    path = tmp_path / "car.jpg"
    for missing in (1, 2, 40):
        path.write_bytes(whole.getvalue()[:-missing])
        assert np.abs(load_image(path).astype(int) - SCENE)[:-16].mean() < 2
    path.write_bytes(whole.getvalue()[: whole.tell() // 2])
    with pytest.raises(LprError, match="cut off"):
        load_image(path)


@pytest.mark.parametrize("typed", ["data/cars", "./data/cars/", "data/../data/cars", "{}/data/cars"])
def test_a_folders_csv_serves_as_its_labels_from_anywhere(tmp_path, capsys, monkeypatch, typed):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "data" / "cars"
    save(SCENE, folder / "cars" / "9.41\u202fAM, front.jpg")
    save(street(), folder / "empty.jpg")
    save_pages(folder / "scan.tif")
    film(folder / "gate.mp4", drive_by("KX 582 TR"))
    film(folder / "quiet.mp4", [street(size=(64, 48))])
    (folder / "labels.csv").touch()  # as the shell does
    assert main(["read", typed.format(tmp_path), "--csv"]) == 0
    (folder / "labels.csv").write_text(capsys.readouterr().out)
    save(OTHER, folder / "later.jpg")
    assert main(["eval", "plates", str(folder.rename(tmp_path / "moved")), "--json"]) == 0
    out, err = capsys.readouterr()
    assert [json.loads(out)[key] for key in ("images", "plates", "read")] == [4, 3, 1]
    assert all(name in err for name in ("gate.mp4", "quiet.mp4", "later.jpg"))


def test_other_commands_read_a_folder_whole_too(tmp_path, capsys):
    (folder := tmp_path / "all").mkdir()
    (folder / "a.heic").write_bytes(heic(SCENE))
    (folder / "linked").symlink_to(save_pages(tmp_path / "scans" / "b.tif").parent)
    film(folder / "clip.mp4", [OTHER])
    assert [picture.shape[1] for picture in load_pictures([folder])] == [640, 640, 480]
    assert "clip.mp4" in capsys.readouterr().err
    assert main(["vehicle", "wheels", str(folder), "--json"]) == 0
    out, err = capsys.readouterr()
    assert len(out.splitlines()) == 3 and "clip.mp4" in err


def test_reading_photos_and_driving_import_no_ffmpeg(tmp_path):
    pytest.importorskip("rclpy")
    save(SCENE, tmp_path / "car.jpg")
    (tmp_path / "labels.csv").write_text("file,text")
    script = (
        "import sys, lpr_agent.nodes.agent, importlib; from lpr_agent.graph import AGENT, PATROL;"
        "[importlib.import_module(spec.module) for spec in (*AGENT, *PATROL)]; assert 'pi_heif' not in sys.modules;"
        "from lpr_agent.cli.main import main; assert main(['read', sys.argv[1]]) == 0; assert 'av' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
