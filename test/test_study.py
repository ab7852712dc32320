"""`lpr-agent study` from end to end on small drawn scenes, and its detectors in `read`."""

import contextlib
import csv
import dataclasses
import io
import json
import pickle
import signal
import subprocess
import sys

import numpy as np
import pytest
from alpr_scenes import box, street
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

from lpr_agent.alpr import Alpr, AlprSettings
from lpr_agent.alpr.classical.classifiers import Linear
from lpr_agent.alpr.classical.storage import load_model
from lpr_agent.cli import study as command
from lpr_agent.cli.main import main
from lpr_agent.detection.geometry import iou
from lpr_agent.errors import LprError
from lpr_agent.evaluation.alpr.scoring import FOUND_IOU
from lpr_agent.evaluation.alpr.weather import degraded
from lpr_agent.evaluation.study import cascade, fitting
from lpr_agent.evaluation.study.frames import read_frames
from lpr_agent.evaluation.study.trials import Effort

SIZE = (256, 144)
CAR = ("KX 582 TR", 70, 60, 110)
SMALL = Effort(images=4, windows=80, cnn_steps=60, folds=1)


def ride(folder, seed, night=False):
    """At night here a plate is light on dark, which a detector of Haar-like features must be shown."""
    random, rows = np.random.default_rng(seed), ["file,x,y,w,h,text"]
    folder.mkdir()
    for index in range(12):
        car = (f"AB {seed}{index:02} XY", *map(int, random.integers((20, 30, 70), (110, 90, 120))))
        image = street(car, size=SIZE)
        Image.fromarray(255 - image if night else image).save(folder / f"{index}.png")
        rows.append("{}.png,{},{},{},{},{}".format(index, *box(*car), car[0]))
    (folder / "labels.csv").write_text("\n".join(rows))
    return str(folder)


def study(*words):
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()) as out:
        patch.setattr(command, "QUICK", SMALL)
        status = main(["study", "--quick", "--json", "--jobs", "1", *map(str, words)])
    return status, {(row["condition"], row["detector"]): row for row in map(json.loads, out.getvalue().splitlines())}


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    root = tmp_path_factory.mktemp("study")
    sets = ["--fair", ride(root / "fair", 1), "--night", ride(root / "night", 2, night=True)]
    words = [*sets, "--out", root / "out", "--descriptors", "hog", "haar"]
    status, rows = study(*words)
    assert status == 0
    return root, words, rows


def test_it_finds_that_night_training_helps_where_it_must(done):
    root, _, rows = done
    night = rows["night", "Haar-like, SVM"]
    assert night["specific"] < 0.2 and night["generic"] > 0.8 and night["verdict"] == "helps"
    assert rows["night", "HOG, SVM"]["generic"] < 0.4  # its gradients have no sign
    assert rows["synthetic rain, snow, fog", "Shipped CNN"]["specific"] < 0.5
    table = list(csv.DictReader((root / "out" / "table.csv").read_text().splitlines()))
    assert len(table) == len(rows) == 2 * (9 + 2)
    assert all(Image.open(root / "out" / f"{name}.png").width > 600 for name in ("night", "rain", "gains"))


def test_it_resumes_and_repeats_its_results(done, capsys):
    root, words, rows = done
    (root / "out" / "found" / "night-1" / "hog-mlp-generic.json").unlink()
    assert study(*words, "--jobs", 2) == (0, rows)
    assert "1 of 1 done: night-1: HOG" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["hog-svm", "hog-lr", "hog-knn", "hog-mlp", "haar-cascade"])
def test_a_stored_detector_serves_the_alpr(done, name):
    path = done[0] / "out" / "detectors" / "night-1" / f"{name}-generic.npz"
    found = Alpr(AlprSettings(classical_detector=str(path))).read(street(CAR, size=SIZE))
    assert iou(found[0].box, box(*CAR)) >= FOUND_IOU and found[0].text == "KX582TR"


def test_read_runs_one_without_the_training_libraries(done, tmp_path):
    Image.fromarray(street(CAR, size=SIZE)).save(tmp_path / "a.png")
    script = (
        "import sys; from lpr_agent.cli.main import main; main(sys.argv[1:]); "
        "assert not {'sklearn', 'skimage', 'keras'} & set(sys.modules)"
    )
    words = ["read", tmp_path / "a.png", "--classical-detector", done[0] / "out/detectors/night-1/hog-mlp-generic.npz"]
    assert b"KX582TR" in subprocess.run([sys.executable, "-c", script, *words], check=True, capture_output=True).stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 99}, "is in format 99"),
        ({"weights": np.zeros(3)}, "damaged"),
        ({"bias": np.nan}, "damaged"),
        ({"min_width": 1e-9}, "damaged"),
        ({"descriptor": "sift"}, "damaged"),
        ({"bias": np.array([{}], object)}, "damaged"),
    ],
)
def test_a_bad_detector_is_refused(done, tmp_path, change, cause):
    np.savez(tmp_path / "a.npz", **dict(np.load(done[0] / "out/detectors/night-1/hog-svm-generic.npz")) | change)
    with pytest.raises(LprError, match=cause):
        load_model(tmp_path / "a.npz")


@pytest.mark.parametrize("content", [b"", pickle.dumps({"format": 1})])
def test_other_files_are_not_detectors(tmp_path, content):
    (tmp_path / "a.npz").write_bytes(content)
    with pytest.raises(LprError, match="is not a detector"):
        load_model(tmp_path / "a.npz")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("--fair fair --out out", 1, "holds a study of other images or options"),
        ("--fair fair --out night", 1, "holds other files"),
        ("--fair fair:z*", 1, "matches z*"),
        ("--fair nowhere", 1, "has no labels.csv"),
        ("--fair fair fair", 1, "cannot share a vehicle"),
        ("--fair fair --min-width 500", 1, "too few plates"),
        ("--fair fair --conditions night", 2, "give its images with --night"),
        ("--fair fair --descriptors hog --classifiers cascade", 2, "haar alone"),
    ],
)
def test_a_wrong_call_names_its_fault(done, monkeypatch, capsys, words, status, cause):
    monkeypatch.chdir(done[0])
    assert study(*words.split()) == (status, {}) and cause in capsys.readouterr().err


def test_a_bad_image_stops_it_before_any_work(tmp_path, capsys):
    folder = ride(tmp_path / "fair", 1)
    (tmp_path / "fair" / "11.png").write_bytes(b"")
    assert study("--fair", folder, "--out", tmp_path / "out")[0] == 1
    assert "11.png: not an image" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_frames_are_in_the_order_of_their_numbers(done):
    assert [frame.path.stem for frame in read_frames(f"{done[0] / 'fair'}:?*.png")] == list(map(str, range(12)))


def test_the_stored_classifiers_decide_as_scikit_learns_do():
    random, truth = np.random.default_rng(0), np.repeat([True, False], 400)
    points, queries = (random.standard_normal((800, 4)).astype(np.float16).astype(np.float32) for _ in range(2))
    points[:400] *= 4
    knn, mlp = (fitting.fit_classifier(kind, points[:400], points[400:], Linear(0, 0), 0) for kind in ("knn", "mlp"))
    theirs = KNeighborsClassifier(5).fit(points, truth).predict_proba(3 * queries)[:, 1]
    assert knn.votes(3 * queries) == pytest.approx(5 * theirs)
    assert np.mean((mlp.log_odds(points) > 0) == truth) > 0.85  # a ring, which no line could cut out


def test_an_interrupt_is_not_taken_for_the_end_of_training(monkeypatch):
    monkeypatch.setattr(MLPClassifier, "_backprop", lambda *_: signal.default_int_handler(signal.SIGINT, None))
    with pytest.raises(KeyboardInterrupt):
        fitting.fit_classifier("mlp", np.ones((4, 2)), np.zeros((4, 2)), Linear(0, 0), 0)


def test_a_stage_meets_the_papers_rates():
    random = np.random.default_rng(0)
    plates, others = random.normal(0.5, 1, (1000, 20)), random.normal(0, 1, (1000, 20))
    stumps, threshold = cascade.train_stage(plates, others, random)
    hits, alarms = (np.mean(cascade.votes(stumps, rows) >= threshold) for rows in (plates, others))
    assert hits >= 0.998 and alarms <= 0.5 and len(stumps) > 1


def test_the_cnn_learns_from_nothing(done):
    pytest.importorskip("tf2onnx")
    from lpr_agent.evaluation.study.cnn import train_cnn

    effort, settings = dataclasses.replace(SMALL, cnn_steps=50), AlprSettings(detection_threshold=0.05)
    found = train_cnn(read_frames(str(done[0] / "fair")), settings, effort).search(street(CAR, size=SIZE))
    assert iou(found.suppressed(1)[0].box, box(*CAR)) > 0.3


def test_the_weather_is_as_harsh_as_stated_and_repeats():
    image = street(CAR)
    dark, rain, snow, fog = (degraded(image, [name], 0) for name in ("dark", "rain", "snow", "fog"))
    assert dark.mean() / image.mean() == pytest.approx(0.25, abs=0.01) and 0.2 < fog.std() / image.std() < 0.5
    for wet in (rain, snow):
        brighter = wet[..., 1].astype(int) - image[..., 1]
        assert np.mean(brighter > np.median(brighter) + 20) > 0.1
    assert np.array_equal(rain, degraded(image, ["rain"], 0)) and not np.array_equal(rain, degraded(image, ["rain"], 1))
