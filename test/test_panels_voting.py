import dataclasses

import numpy as np
import pytest

from lpr_agent.panels import PanelRead, PlateVoter, crops
from lpr_agent.panels.texture import random_plate


def read(text, chance, sharpness, bay=1, bay_confidence=0.99999, rival="X"):
    """A read that is sure of all but its first letter, which may be the rival."""
    probabilities = np.zeros((4, len(crops.ALPHABET)))
    probabilities[range(4), [crops.ALPHABET.index(character) for character in text]] = [chance, 1, 1, 1]
    probabilities[0, crops.ALPHABET.index(rival)] += 1 - chance
    return PanelRead(bay, text, chance, bay_confidence, probabilities, sharpness, legible=True)


def announced(voter, *reads):
    return [(verdict.bay, verdict.text) for verdict in map(voter.update, reads) if verdict]


def test_a_certain_read_is_announced_at_once_and_only_once():
    voter = PlateVoter()
    verdict = voter.update(read("AB12", 0.9999, 0.5))
    assert (verdict.bay, verdict.text, verdict.confidence) == (1, "AB12", pytest.approx(0.9999, abs=2e-5))
    assert voter.update(read("AB12", 0.9999, 0.55)) is None


def test_doubtful_views_that_agree_add_up():
    voter = PlateVoter()
    assert announced(voter, read("AB12", 0.98, 0.35)) == []
    assert announced(voter, read("AB12", 0.98, 0.42)) == [(1, "AB12")]


def test_a_clear_view_needs_less_certainty_than_a_soft_one():
    assert announced(PlateVoter(), *[read("AB12", 0.98, 0.43)] * 2) == []
    assert announced(PlateVoter(), read("AB12", 0.98, 0.5)) == [(1, "AB12")]
    assert announced(PlateVoter(), *[read("AB12", 0.95, 0.55)] * 2) == []


def test_a_poor_read_that_looks_sharp_does_not_block_a_plain_view():
    oblique = read("YA42", 0.9999, 0.57, rival="X")
    oblique = dataclasses.replace(oblique, text_confidence=0.3, probabilities=0.3 * oblique.probabilities)
    assert announced(PlateVoter(), oblique, read("VA42", 0.99, 0.48)) == [(1, "VA42")]


def test_blurry_views_settle_nothing_however_sure():
    assert announced(PlateVoter(), *(read("AB12", 0.9999, sharpness) for sharpness in (0.3, 0.34, 0.38))) == []


def test_a_label_read_on_the_approach_confirms_the_bay():
    good, far = read("AB12", 0.995, 0.44), dataclasses.replace(read("ZZ99", 0.6, 0.3), text_confidence=0.01)
    assert announced(PlateVoter(), far, good) == [(1, "AB12")]
    assert announced(PlateVoter(), dataclasses.replace(far, bay=7), good) == []


def test_views_that_disagree_are_withheld():
    assert announced(PlateVoter(), read("KB12", 0.99, 0.4), read("XB12", 0.97, 0.5, rival="K")) == []


@pytest.mark.parametrize("seed", range(10))
def test_standing_still_adds_no_certainty(seed):
    rng = np.random.default_rng(seed)
    chances = 1 / (1 + np.exp(-rng.normal(2.5, 1, 300)))  # about 0.9, and now and then above 0.99
    voter = PlateVoter()
    assert announced(voter, *(read("KB12", chance, rng.normal(0.42, 0.003)) for chance in chances)) == []
    assert announced(voter, read("XB12", 0.9999, 0.5, rival="K")) == [(1, "XB12")]


def test_a_sharper_view_replaces_a_wrong_verdict():
    far = [read("KB12", 0.995, 0.43)] * 100
    assert announced(PlateVoter(), *far, read("XB12", 0.9999, 0.5, rival="K")) == [(1, "KB12"), (1, "XB12")]


def test_two_reads_correct_a_wrong_verdict_from_the_same_place():
    reads = [read("KB12", 0.98, 0.52), *[read("XB12", 0.99, 0.52, rival="K")] * 2]
    assert announced(PlateVoter(), *reads) == [(1, "KB12"), (1, "XB12")]


def test_blurry_views_do_not_replace_a_sharp_one():
    far = [read("KB12", 0.995, sharpness) for sharpness in np.linspace(0.4, 0.25, 100)]
    assert announced(PlateVoter(), read("XB12", 0.9999, 0.5, rival="K"), *far) == [(1, "XB12")]


def test_doubtful_bays_and_bare_plates_are_not_filed():
    reads = [read("AB12", 0.9999, 0.5, bay_confidence=0.9), read("AB12", 0.9999, 0.5, bay=None)]
    assert announced(PlateVoter(), *reads * 5) == []


@pytest.mark.parametrize("seed", range(10))
def test_one_misread_bay_overturns_nothing(seed):
    rng = np.random.default_rng(seed)
    voter = PlateVoter()
    voter.update(read("AB12", 0.9995, 0.47))
    stranger = f"C{random_plate(rng)[1]}3{rng.integers(10)}"
    assert announced(voter, read(stranger, 1.0, rng.uniform(0.3, 0.6))) == []
    assert voter.verdicts[1].text == "AB12"


def test_a_known_plate_is_not_filed_under_a_second_bay():
    voter = PlateVoter()
    announced(voter, read("AB12", 0.9999, 0.5, bay=3), read("CD34", 0.9999, 0.47, bay=8))
    assert announced(voter, *[read("AB12", 0.9999, 0.5, bay=9, bay_confidence=0.98)] * 20) == []
    assert announced(voter, *[read("AB12", 0.9999, 0.55, bay=8)] * 20) == []


def test_twin_plates_are_both_reported_when_beyond_doubt():
    reads = [read("AB12", 0.9999, 0.5, bay=bay) for bay in (3, 4)]
    assert announced(PlateVoter(), *reads) == [(3, "AB12"), (4, "AB12")]


def test_reset_forgets_everything():
    voter = PlateVoter()
    voter.update(read("AB12", 0.9999, 0.5))
    voter.reset()
    assert voter.verdicts == {}
    assert announced(voter, read("CD34", 0.9999, 0.47)) == [(1, "CD34")]
