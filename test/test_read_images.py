import csv
import io
import json
import struct
import zlib

import cv2
import numpy as np
import pytest
from alpr_scenes import box, plate, street
from PIL import Image

from lpr_agent.cli.main import main
from lpr_agent.detection.geometry import iou
from lpr_agent.images import load_image

CAR = ("KX 582 TR", 200, 260, 130)
# What a camera stores for each EXIF orientation, given the upright picture.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def read(capsys, *words):
    status = main(["read", "--json", *map(str, words)])
    return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(street(CAR)).save(path := tmp_path / "car.jpg", quality=92)
    return path


def test_every_way_of_saving_reads_the_same(tmp_path, capsys):
    scene = street(CAR)
    image = Image.fromarray(scene)
    for orientation, store in STORED.items():
        exif = Image.Exif()
        exif[0x0112] = orientation
        for suffix in ("jpg", "png", "webp", "tiff"):
            Image.fromarray(store(scene).copy()).save(tmp_path / f"turned{orientation}.{suffix}", exif=exif)
    for mode, suffix in (("L", "png"), ("LA", "png"), ("RGBA", "webp"), ("P", "png"), ("CMYK", "jpg"), ("RGB", "BMP")):
        image.convert(mode).save(tmp_path / f"{mode}.{suffix}")
    for suffix in ("png", "tif"):
        cv2.imwrite(str(tmp_path / f"deep.{suffix}"), scene[..., ::-1].astype(np.uint16) * 257)
        cv2.imwrite(str(tmp_path / f"deep_grey.{suffix}"), np.asarray(image.convert("L"), np.uint16) * 257)
    status, records = read(capsys, tmp_path)
    assert (status, len(records)) == (0, 42)
    for record in records:
        assert [(found["text"], iou(found["box"], box(*CAR)) > 0.7) for found in record["plates"]] == [
            ("KX582TR", True)
        ], record


def test_sixteen_bits_are_scaled_and_not_clipped(tmp_path):
    cv2.imwrite(str(tmp_path / "ramp.png"), np.array([[0, 100 * 257, 65535]], np.uint16))
    assert load_image(tmp_path / "ramp.png")[0, :, 0].tolist() == [0, 100, 255]


def png_header(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)) + chunk(b"IDAT", b"")
    )


def test_each_bad_input_gives_one_line_and_the_batch_goes_on(photo, tmp_path, capsys):
    bad = {
        "empty.jpg": (b"", "the file is empty"),
        "cut.jpg": (photo.read_bytes()[:4000], "cut off"),
        "words.png": (b"hello", "not an image"),
        "large.png": (png_header(11_500), "limit of 120 megapixels"),
        "vast.png": (png_header(90_000), "limit of 120 megapixels"),
        "words.mp4": (b"hello", "not a video"),
    }
    for name, (content, _) in bad.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "void").mkdir()
    status, records = read(capsys, *(tmp_path / name for name in (*bad, "absent.jpg", "void")), photo)
    causes = [cause for _, cause in bad.values()] + ["No such file", "holds no images"]
    assert status == 1 and all(cause in record["error"] for cause, record in zip(causes, records[:-1], strict=True))
    assert records[-1]["plates"][0]["text"] == "KX582TR"


def test_damage_anywhere_in_a_file_never_crashes(tmp_path, capsys):
    generator, small = np.random.default_rng(0), Image.fromarray(street(size=(48, 32)))
    for kind in ("jpeg", "png", "webp", "tiff"):
        small.save(buffer := io.BytesIO(), kind)
        for index in range(25):
            content = np.frombuffer(buffer.getvalue(), np.uint8).copy()
            content[generator.integers(min(len(content), 200), size=3)] = generator.integers(256, size=3)
            (tmp_path / f"{index}.{kind}").write_bytes(content.tobytes())
    _, records = read(capsys, tmp_path)
    assert len(records) == 100 and all(("error" in record) != ("plates" in record) for record in records)


def test_a_crop_is_read_whole(tmp_path, capsys):
    Image.fromarray(plate("KXR/5827")).save(tmp_path / "crop.png")
    (found,) = read(capsys, "--cropped", tmp_path)[1][0]["plates"]
    assert (found["rows"], found["box"]) == (["KXR", "5827"], [0, 0, 300, 210])


def test_csv_is_safe_in_a_spreadsheet_and_serves_as_labels(photo, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photo.rename("=SUM(1,2).jpg")
    assert main(["read", "--csv", "."]) == 0
    (tmp_path / "labels.csv").write_text(written := capsys.readouterr().out)
    (row,) = csv.DictReader(io.StringIO(written))
    assert (row["file"], row["text"]) == ("./=SUM(1,2).jpg", "KX582TR")
    assert main(["eval", "plates", ".", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["read"] == 1


def test_the_table_keeps_an_odd_name_on_one_line(photo, capsys):
    assert main(["read", str(photo.rename(photo.with_name("a\nb\x1b.jpg")))]) == 0
    _, row = capsys.readouterr().out.splitlines()
    assert row.startswith("KX582TR") and row.endswith("a\\nb\\x1b.jpg")


def test_annotated_copies_replace_nothing(photo, tmp_path, capsys):
    original = photo.read_bytes()
    _, (record,) = read(capsys, tmp_path, "--annotate", tmp_path)
    assert photo.read_bytes() == original and record["copy"] == str(tmp_path / "car-2.jpg")
    assert np.abs(load_image(tmp_path / "car-2.jpg").astype(int) - load_image(photo))[240:300, 190:340].max() > 100


@pytest.mark.parametrize(
    "words", [["--threads", "0"], ["--sensitivity", "nan"], ["--pattern", "[A]"], ["--precision", "x"]]
)
def test_a_wrong_option_is_a_usage_error(photo, capsys, words):
    assert main(["read", str(photo), *words]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
