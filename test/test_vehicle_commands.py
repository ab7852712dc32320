"""Trains, uses and evaluates type models on drawn fronts, as a user would."""

import io
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from lpr_agent.cli.main import main
from lpr_agent.errors import LprError
from lpr_agent.training.vehicles import fitting, photos, recipe
from lpr_agent.vehicles import load_model, main_plate, type_file

NAMES = ["Citroën AX", "[bold]van", "$x_{$ 車"]


def front(design, seed, plate=True):
    """Each design has its own lamps and grille. The seed gives the paint, the grain and the place."""
    shapes, random = np.random.default_rng(design), np.random.default_rng([design, seed])
    image = np.full((240, 320, 3), random.integers(20, 90, 3), np.uint8)
    for _ in range(7):
        line = shapes.integers((55, 85), (160, 165), (2, 2))
        for side in (line, line * (-1, 1) + (320, 0)):
            cv2.line(image, *side.tolist(), (220, 220, 220), 4)
    image = np.clip(image + random.normal(0, 4, image.shape), 0, 255).astype(np.uint8)
    if plate:
        cv2.rectangle(image, (120, 135), (200, 155), (128, 128, 128), -1)
    return np.roll(image, random.integers(-12, 12, 2), (0, 1))


def save(path, image, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(path, **options)
    return path


def collection(folder, names=NAMES, count=12, plate=True, file="{group}-{seed}.PNG"):
    for design, name in enumerate(names):
        for seed in range(count):
            save(folder / name / file.format(group=100 + seed % 6, seed=seed), front(design, seed, plate))
    return folder


def read(folder):
    warnings = []
    return photos.read_photos(folder, "auto", lambda _: [], warnings.append), "\n".join(warnings)


@pytest.fixture
def lpr(capsys):
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


@pytest.fixture
def small_ensembles(monkeypatch):
    monkeypatch.setattr(fitting, "ROTATIONS", 2)
    monkeypatch.setattr(fitting, "TREES", 5)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return collection(tmp_path_factory.mktemp("fleet") / "images").parent


@pytest.fixture(scope="module")
def model(folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("model")
    assert main(["train", "vehicles", str(folder), "--out", str(out), "--folds", "3"]) == 0
    return out / "vehicles.npz"


def test_a_model_names_new_images_and_is_not_sure_of_strangers(model):
    loaded = load_model(model.parent)
    assert len(loaded.cascade.rotation_forest.hidden_weights) == 25
    for design in range(6):
        images = [front(design, seed) for seed in range(50, 56)]
        names = [loaded.classify(image, main_plate(image, lambda _: [])).name for image in images]
        expected = NAMES[design] if design < len(NAMES) else None
        assert names.count(expected) >= 5
        assert set(names) <= {expected, None}
    assert Image.open(model.with_suffix(".png")).width > 400


def test_each_input_gets_an_answer_or_an_error(model, tmp_path, lpr):
    exif = Image.Exif()
    exif[0x0112] = 6
    save(tmp_path / "a turned.JPG", np.rot90(front(0, 70)), exif=exif, quality=95)
    save(tmp_path / "b.png", front(1, 70, plate=False))
    for stray in ("c.jpg", "notes.txt", "clip.mp4"):
        (tmp_path / stray).touch()
    status, out, _ = lpr("vehicle", "type", "--model", model, "--json", tmp_path, tmp_path / "clip.mp4")
    turned, plateless, empty, video = map(json.loads, out.splitlines())
    assert (status, turned["guess"], plateless["type"], plateless["stage"]) == (1, NAMES[0], None, 0)
    assert "empty" in empty["error"] and "video" in video["error"]
    status, out, _ = lpr("vehicle", "type", "--model", model, tmp_path / "b.png", save(tmp_path / "d.png", front(1, 3)))
    assert status == 0 and "(not sure: no plate)" in out and NAMES[1] in out


def test_only_learning_needs_scikit_learn(model, folder, tmp_path):
    calls = [
        ["vehicle", "type", "--model", str(model), str(save(tmp_path / "a.png", front(1, 3)))],
        ["train", "vehicles", str(folder), "--out", str(tmp_path)],
        ["eval", "vehicles", str(folder)],
    ]
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'scipy', 'matplotlib', 'threadpoolctl', 'keras']))\n"
        f"from lpr_agent.cli.main import main; print([main(words) for words in {calls!r}])"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout.splitlines()[-1] == "[0, 1, 1]", ran.stderr
    assert ran.stderr.count("needs scikit-learn and matplotlib") == 2


def test_a_model_outlives_a_refused_or_failed_training(model, folder, tmp_path, lpr, monkeypatch, small_ensembles):
    kept = Path(shutil.copy(model, tmp_path))
    words = ("train", "vehicles", folder, "--out", tmp_path, "--folds", 2)
    assert lpr(*words)[0] == lpr(*words, "--force", "--error-rate", 7)[0] == 2

    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert lpr(*words, "--force")[0] == 1
    assert kept.read_bytes() == model.read_bytes()


def test_the_smallest_untidy_folder_trains(tmp_path, lpr, small_ensembles):
    fleet = collection(tmp_path / "fleet", NAMES[:2], count=4, plate=False, file="more/IMG-{seed}.Jpeg")
    shutil.copy(fleet / NAMES[0] / "more/IMG-0.Jpeg", fleet / NAMES[1] / "copy.jpg")
    save(fleet / "rare" / "only.png", front(5, 0, plate=False))
    for stray in ("labels.csv", "rare/Thumbs.db", "rare/._only.png", "rare/empty.png"):
        (fleet / stray).touch()
    status, _, err = lpr("train", "vehicles", fleet, "--out", tmp_path)
    loaded = load_model(tmp_path)
    assert (status, loaded.classes, loaded.framing) == (1, tuple(NAMES[:2]), "whole")
    for remark in ("empty.png: not an image", "as a copy of", "class rare is left out", "cannot show an error rate"):
        assert remark in err
    assert loaded.classify(front(1, 9, plate=False)).guess == NAMES[1]


def test_dates_are_not_taken_for_prefixes(tmp_path):
    found, warnings = read(collection(tmp_path, count=4, file="2024-05-{seed}.png"))
    assert len(set(found.groups)) == 12 and "too few prefixes" in warnings


def test_folders_that_cannot_be_learnt_are_refused(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(photos, "MAX_IMAGES", 30)
    for place, cause in ((tmp_path / "none", "no folder"), (tmp_path, "for each class"), (folder, "limit of 30")):
        with pytest.raises(LprError, match=cause):
            read(place)


def test_evaluation_never_trains_on_a_prefix_or_a_class_that_it_tests(folder, lpr, monkeypatch, small_ensembles):
    fit, votes, seen, tested = recipe.Trainer.fit, recipe.Fitted.votes, {}, []

    def watched_fit(trainer, rows):
        fitted = fit(trainer, rows)
        seen[id(fitted)] = trainer, rows
        return fitted

    def watched_votes(fitted, features):
        trainer, trained = seen[id(fitted)]
        rows = (trainer.features[:, 0, None] == features).all(axis=2).any(axis=1)
        tested.append([np.isin(keys[rows], keys[trained]).any() for keys in (trainer.groups, trainer.labels)])
        return votes(fitted, features)

    monkeypatch.setattr(recipe.Trainer, "fit", watched_fit)
    monkeypatch.setattr(recipe.Fitted, "votes", watched_votes)
    status, out, _ = lpr("eval", "vehicles", folder, "--folds", 3, "--json")
    figures = json.loads(out)
    assert len(tested) > 20 and not any(all(shared) for shared in tested)
    assert (status, figures["split"], figures["images"], figures["cascade"]["accuracy"]) == (0, "prefix", 36, 1)
    assert {row["features"] for row in figures["classifiers"]} == {"phog", "gabor", "phog+gabor"}
    assert sorted(name for (name,) in figures["unknown"]["left_out"]) == sorted(NAMES)
    assert figures["unknown"]["at_80_percent"]["unknown_rejected"] >= 0.8


def test_evaluation_names_a_mislabelled_image_and_counts_a_missing_plate(tmp_path, lpr, small_ensembles):
    fleet, plot = collection(tmp_path / "fleet", count=6), tmp_path / "plot.png"
    save(fleet / NAMES[2] / "100-wrong.png", front(1, 40))
    save(fleet / NAMES[2] / "100-bare.png", front(2, 41, plate=False))
    words = ("eval", "vehicles", fleet, "--folds", 2, "--error-rate", 1, "--min-rejected", 0, "--plot", plot)
    status, out, _ = lpr(*words)
    assert status == 0 and f"labelled {NAMES[2]}, named {NAMES[1]}" in out
    assert "of 19 accepted" in out and "5.0% rejected (1 for want of a plate)" in out
    assert Image.open(plot).format == "PNG" and lpr(*words)[0] == 2


def altered(model, header=(), **changes):
    with np.load(model) as file:
        arrays = dict(file)
    arrays["header"] = json.dumps(json.loads(arrays["header"].item()) | dict(header))
    file = io.BytesIO()
    np.savez(file, **arrays | {name: change(arrays[name]) for name, change in changes.items()})
    return file.getvalue()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"header": {"version": 2}}, "format version 2"),
        ({"header": {"classes": [*NAMES, "more"]}}, "wrong shape"),
        ({"header": {"thresholds": {"first": 7, "second": 0}}}, "out of range"),
        ({"projection.mean": lambda values: values[1:]}, "wrong shape"),
        ({"svm.biases": lambda values: values * np.nan}, "impossible"),
        ({"svm.biases": lambda values: values.astype(object)}, "damaged"),
        ({"random_forest.lower": lambda values: values + 1}, "impossible"),
    ],
)
def test_an_unsound_model_is_refused(model, tmp_path, changes, cause):
    (tmp_path / "vehicles.npz").write_bytes(altered(model, **changes))
    with pytest.raises(LprError, match=cause):
        load_model(tmp_path)


def test_a_damaged_foreign_or_huge_file_is_refused_in_one_line(model, tmp_path, lpr, monkeypatch):
    whole, random = model.read_bytes(), np.random.default_rng(0)
    contents = [b"", pickle.dumps({"classes": NAMES})]
    for at in random.integers(100, len(whole) - 2000, 8):
        contents += [whole[:at], whole[:at] + random.bytes(64) + whole[at + 64 :]]
    for content in contents:
        (tmp_path / "vehicles.npz").write_bytes(content)
        status, out, err = lpr("vehicle", "type", "--model", tmp_path, "a.png")
        assert (status, out, err.count("\n")) == (1, "", 1) and "is damaged, or is not a vehicle model" in err
    monkeypatch.setattr(type_file, "MAX_BYTES", 1000)
    with pytest.raises(LprError, match="limit"):
        load_model(model)
