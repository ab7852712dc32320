import itertools

import numpy as np
import pytest
from alpr_scenes import alpr, box, street
from PIL import Image

from lpr_agent.alpr import shapes
from lpr_agent.cli.main import main
from lpr_agent.detection import grid
from lpr_agent.detection.candidates import Candidates
from lpr_agent.detection.geometry import corners_of
from lpr_agent.errors import LprError
from lpr_agent.inference import shipped_network
from lpr_agent.training import recipe
from lpr_agent.training.alpr import typefaces
from lpr_agent.training.alpr.detector_samples import SIDE
from lpr_agent.training.pool import SamplePool
from lpr_agent.training.recipe import DETECTOR, READER, Recipe
from lpr_agent.training.sources import sample_source
from lpr_agent.training.targets import MOST_THINGS, Truth

CAR = ("KX 582 TR", 200, 260, 130)


@pytest.fixture
def folder(tmp_path):
    Image.fromarray(street(CAR)).save(tmp_path / "a.png")
    (tmp_path / "labels.csv").write_text("file,x,y,w,h,text\na.png,{},{},{},{},KX582TR\n".format(*box(*CAR)))
    return tmp_path


def small_recipe(network, folder, **changes):
    options = {"minutes": 0.01, "batch_size": 4, "learning_rate": 1e-5, "real_share": 0.2, "variety": 4}
    return Recipe(network, folder / "out", data=(folder,), pool_gigabytes=0.01, **options | changes)


def samples(network, folder, count, seed=0):
    return list(itertools.islice(sample_source(small_recipe(network, folder))(seed), count))


def test_the_same_seed_gives_the_same_examples(folder):
    first, again, other = (np.array([image for image, _ in samples(READER, folder, 8, seed)]) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_the_readers_examples_show_their_labels(folder):
    right = []
    for image, classes in samples(READER, folder, 120):
        text = "".join(shapes.ALPHABET[label - 1] for label in classes.ravel() if label)
        reading = alpr().reader.read(image, corners_of((0, 0, shapes.READER_WIDTH, shapes.READER_HEIGHT)))
        right.append("".join(reading.rows).replace("O", "0") == text.replace("O", "0"))
    assert np.mean(right) > 0.75


def test_the_detectors_examples_have_plates_at_their_corners(folder):
    errors = []
    for image, target in samples(DETECTOR, folder, 60):
        for row in target[np.isin(target[:, 8], (Truth.CORNERS, Truth.BOX))]:
            corners = row[:8].reshape(4, 2)
            if (width := np.ptp(corners[:, 0])) > 40:
                seen = alpr().detector.look_closer(image, corners)
                errors.append(np.abs(seen.corners - corners).mean() / width if seen else 1)
    assert len(errors) > 15 and np.median(errors) < 0.03


def test_held_out_fonts_are_not_trained_on():
    trained, held_out = (
        {path.name for path in typefaces.font_files([f])} for f in (typefaces.PLATE_FONTS, typefaces.HELD_OUT_FONTS)
    )
    assert held_out and not trained & held_out


def test_a_dead_worker_is_an_error_and_not_a_hang():
    with SamplePool(lambda seed: iter([(np.zeros(4), np.zeros(1))]), 1, 1e-6, 0) as pool, pytest.raises(LprError):
        pool.batch(8)


def test_the_detectors_loss_is_least_for_cells_that_decode_to_the_plate():
    pytest.importorskip("keras")
    from lpr_agent.training.alpr import objectives

    target = np.zeros((1, MOST_THINGS, 9), np.float32)
    corners = np.array([[90, 100], [140, 104], [140, 120], [90, 116]], np.float32)
    target[0, 0] = [*corners.ravel(), Truth.CORNERS]
    heads = (grid.COARSE_STRIDE, shapes.COARSE_WIDTHS), (grid.FINE_STRIDE, shapes.FINE_WIDTHS)
    table = np.concatenate([objectives._cell_table(*head) for head in heads])
    cells = np.zeros((1, len(table), 10), np.float32)
    cells[0, :, 2:] = ((corners - table[:, None, :2]) / table[:, None, 2:3] - grid.USUAL_CORNERS).reshape(-1, 8)
    reach = np.maximum(0.23 * np.ptp(corners, axis=0), 0.55 * table[:, 2:3])
    cells[0, :, 0] = np.where((np.abs(table[:, :2] - corners.mean(axis=0)) < reach).all(axis=1), 12, -12)
    assert float(objectives.detector_loss(target, cells)) < 1e-3 < float(objectives.detector_loss(target, cells + 0.1))
    side = SIDE // grid.COARSE_STRIDE
    full_scale = cells[0, : side * side * 3 // 2].reshape(side, -1, 10)[:, :side]
    (found,) = Candidates.decode(full_scale, np.full(2, grid.COARSE_STRIDE), 0.5).suppressed(5)
    assert np.allclose(found.corners, corners, atol=1e-3)


@pytest.mark.parametrize("network", [DETECTOR, READER])
def test_fine_tuning_gives_networks_that_read(folder, network):
    pytest.importorskip("tf2onnx")
    from lpr_agent.training.alpr.packaging import package

    plan = small_recipe(network, folder, start=shipped_network(network).with_suffix(".npz"))
    source = sample_source(plan)
    recipe.train(plan, source)
    package(plan, plan.weights, source, examples=8)
    assert plan.weights.read_bytes() != plan.start.read_bytes()
    assert [found.text for found in alpr(networks=str(plan.out)).read(street(CAR))] == ["KX582TR"]


def test_training_replaces_nothing_unasked(folder, capsys):
    (folder / "plate_reader.npz").write_bytes(b"mine")
    assert main(["train", READER, "--out", str(folder)]) == 2
    assert "--force" in capsys.readouterr().err and (folder / "plate_reader.npz").read_bytes() == b"mine"
