import json

import numpy as np
import pytest

from lpr_agent.cli.main import main
from lpr_agent.errors import LprError
from lpr_agent.inference import open_session, shipped_network
from lpr_agent.panels import PanelReader, ReadingSettings, crops
from lpr_agent.training.characters_data import generate


@pytest.fixture(scope="module")
def examples():
    return generate(400, np.random.default_rng(1234))


@pytest.fixture
def keras():
    return pytest.importorskip("keras")


def test_the_seed_decides_the_data():
    first, again, other = (generate(10, np.random.default_rng(seed))[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_data_holds_every_class(examples):
    assert set(examples[1]) == set(range(crops.UNREADABLE + 1))


def test_standardising_removes_brightness_and_haze():
    crop = np.random.default_rng(0).integers(0, 120, (3, 16, 24, 3), dtype=np.uint8)
    assert crops.standardise(crop * 2) == pytest.approx(crops.standardise(crop + np.uint8([90, 20, 50])), abs=0.03)


def test_the_shipped_network_is_calibrated_on_fresh_crops(examples):
    images, labels = examples
    path = shipped_network("characters")
    (logits,) = open_session(path).run(None, {"crop": crops.standardise(images)})
    logits /= json.loads(path.with_suffix(".json").read_text())["temperature"]
    confidence = np.exp(logits.max(axis=1) - np.logaddexp.reduce(logits, axis=1))
    right = logits.argmax(axis=1) == labels
    assert right.mean() > 0.85  # many of the crops are past reading, on purpose
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.015)
    assert right[confidence > 0.99].mean() > 0.995


def test_training_does_not_replace_a_network_unasked(tmp_path, capsys):
    (tmp_path / "characters.onnx").write_text("mine")
    assert main(["train", "characters", "--out", str(tmp_path)]) == 2
    assert "--force" in capsys.readouterr().err
    assert (tmp_path / "characters.onnx").read_text() == "mine"


def test_the_shipped_keras_and_onnx_networks_agree(keras, examples):
    from lpr_agent.training.export import largest_difference

    path = shipped_network("characters")
    model = keras.saving.load_model(path.with_suffix(".keras"))
    assert largest_difference(model, path, crops.standardise(examples[0][:300])) < 1e-3


def test_training_writes_a_network_that_the_reader_loads(keras, tmp_path):
    assert main(["train", "characters", "--panels", "40", "--epochs", "1", "--out", str(tmp_path)]) == 0
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".json", ".keras", ".onnx"]
    reader = PanelReader(ReadingSettings(network=str(tmp_path / "characters.onnx")))
    assert not reader.read(np.zeros((128, 96, 3), np.uint8)).legible


def test_an_export_that_disagrees_saves_nothing(keras, tmp_path, monkeypatch):
    from lpr_agent.training.export import export_network

    model, other = (keras.Sequential([keras.Input((4,)), keras.layers.Dense(3)]) for _ in range(2))
    samples = np.ones((2, 4), np.float32)
    other(samples)
    monkeypatch.setattr(model, "export", other.export)
    with pytest.raises(LprError, match="differs from Keras"):
        export_network(model, tmp_path / "net", samples, {})
    assert not list(tmp_path.iterdir())


def test_the_temperature_undoes_overconfidence(keras):
    from lpr_agent.training.characters import fit_temperature

    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (5000, 6))
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)  # draws from the softmax
    assert fit_temperature(2 * logits, labels) == pytest.approx(2, rel=0.08)


def test_the_writeups_network_is_built_and_timed(keras):
    from lpr_agent.evaluation.writeup_network import build_writeup_network, time_writeup_network

    network = build_writeup_network()
    assert (network.input_shape, network.output_shape) == ((None, 150, 100, 3), (None, 36))
    assert time_writeup_network(repeats=1, one_at_a_time=False) > 0
