import json
import shutil

import cv2
import numpy as np
import pytest
from panel_scenes import Car, photograph, strip

from lpr_agent.errors import LprError
from lpr_agent.inference import shipped_network
from lpr_agent.panels import PanelExtractor, PanelReader, PlateVoter, ReadingSettings, crops, layout
from lpr_agent.panels.texture import draw_panel, random_plate


@pytest.fixture(scope="module")
def reader():
    return PanelReader()


def reads_of(reader, car, seed=0):
    return [reader.read(panel.image) for panel in PanelExtractor().extract(photograph(car, seed=seed))]


def test_every_character_is_read_in_every_place(reader):
    for index, letter in enumerate(layout.LETTERS):
        text = f"{letter}{layout.LETTERS[index - 7]}{index % 10}{(index + 3) % 10}"
        read = reader.read(draw_panel(index % 10, text))
        assert (read.bay, read.text, read.legible) == (index % 10, text, True)
        assert read.confidence > 0.9


def test_probabilities_keep_letters_and_digits_in_their_places(reader):
    probabilities = reads_of(reader, Car("OI01", ahead=0.4))[0].probabilities
    assert probabilities.shape == (4, len(crops.ALPHABET))
    assert not probabilities[:2, 26:].any()
    assert not probabilities[2:, :26].any()
    assert (probabilities.sum(axis=1) <= 1 + 1e-9).all()


@pytest.mark.parametrize("size", [(70, 14), (100, 20), (600, 298)])
@pytest.mark.parametrize("rows", [(1251, 1549), (1200, 1520), (1300, 1620), (1330, 1490), (1170, 1650)])
def test_roughly_cropped_strips_are_read(reader, size, rows):
    read = reader.read_strip(strip("WG69", size, rows))
    assert (read.bay, read.text, read.legible) == (None, "WG69", True)


def test_blank_and_noisy_panels_are_not_legible(reader):
    noise = np.random.default_rng(0).integers(256, size=(128, 96, 3), dtype=np.uint8)
    for image in (np.zeros_like(noise), np.full_like(noise, 102), noise, cv2.blur(noise, (5, 5))):
        assert not reader.read(image).legible


def test_sharpness_grows_on_approach_and_ignores_noise(reader):
    approach = [reads_of(reader, Car(ahead=ahead))[0].sharpness for ahead in (0.5, 0.35, 0.2)]
    standing = [reads_of(reader, Car(ahead=0.4), seed)[0].sharpness for seed in range(6)]
    assert approach == sorted(approach)
    assert np.ptp(standing) < 0.04 * np.mean(standing)


def test_passes_at_full_speed_end_in_the_right_verdicts(reader):
    rng = np.random.default_rng(5)
    voter, truth = PlateVoter(), {bay: random_plate(rng) for bay in range(1, 9)}
    for bay, text in truth.items():
        for ahead in np.arange(rng.uniform(0.45, 0.55), 0.1, -1.6 / 15):
            for read in reads_of(reader, Car(text, bay, ahead, light=bay % 3), seed=bay):
                voter.update(read)
    assert {bay: verdict.text for bay, verdict in voter.verdicts.items()} == truth


@pytest.mark.parametrize("change", [{"alphabet": "ABC"}, {"input_shape": [32, 24, 3]}, {"temperature": None}])
def test_a_sidecar_for_another_network_is_refused(tmp_path, change):
    network = shutil.copy(shipped_network("characters"), tmp_path)
    sidecar = json.loads(shipped_network("characters").with_suffix(".json").read_text())
    (tmp_path / "characters.json").write_text(json.dumps(sidecar | change))
    with pytest.raises(LprError, match=r"characters\.json"):
        PanelReader(ReadingSettings(network=str(network)))


@pytest.mark.parametrize("content", [None, b"", b"version https://git-lfs.github.com/spec/v1"])
def test_a_missing_or_broken_network_is_named(tmp_path, content):
    path = tmp_path / "mine.onnx"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(LprError, match=r"mine\.onnx"):
        PanelReader(ReadingSettings(network=str(path)))
