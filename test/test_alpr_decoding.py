import itertools
from collections import defaultdict

import numpy as np
import pytest

from lpr_agent.alpr import decoding, shapes
from lpr_agent.detection import geometry
from lpr_agent.detection.candidates import Candidates
from lpr_agent.errors import LprError


def test_the_beam_search_agrees_with_summing_every_path():
    generator = np.random.default_rng(0)
    for _ in range(30):
        steps = np.zeros((4, len(shapes.ALPHABET) + 1))
        steps[:, :3] = 0.02 + 0.94 * generator.dirichlet([0.5] * 3, 4)
        exact = defaultdict(float)
        for path in itertools.product(range(3), repeat=4):
            text = "".join(shapes.ALPHABET[label - 1] for label, _ in itertools.groupby(path) if label)
            exact[text] += steps[range(4), path].prod()
        text, probability = decoding.decode_row(steps)[0]
        assert text == max(exact, key=exact.get) and probability == pytest.approx(exact[text])


def test_doubt_in_one_row_is_doubt_in_the_plate():
    logits = np.zeros((2, 1, len(shapes.ALPHABET) + 1))
    logits[0, 0, 11] = 30
    logits[1, 0, 1:5] = 30
    rows, probability = decoding.likeliest(decoding.decode(logits))
    assert rows[0] == "A" and len(rows) == 2 and probability == pytest.approx(0.25)


def test_o_and_zero_share_their_confidence():
    assert decoding.likeliest({("AO",): 0.3, ("A0",): 0.35, ("AD",): 0.35}) == (("A0",), pytest.approx(0.65))


def test_patterns_choose_among_doubts_and_overrule_no_certainty():
    patterns = decoding.Patterns(["@@-##"])
    assert decoding.likeliest(patterns.applied({("A812",): 0.7, ("AB12",): 0.3}))[0] == ("AB12",)
    assert patterns.applied({("1O", "IO"): 0.9}) == {("IO", "10"): pytest.approx(0.9)}
    assert patterns.applied({("TAXI7",): 0.9}) == {("TAXI7",): pytest.approx(0.9)}


@pytest.mark.parametrize("pattern", ["", " - ", "[A-Z]{2}"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(LprError, match="must be made of"):
        decoding.Patterns([pattern])


def test_suppression_leaves_one_of_each_cluster():
    generator = np.random.default_rng(1)
    for count in range(1, 9):
        true = np.array([geometry.corners_of((100 * index, 50, 60, 20)) for index in range(count)])
        noisy = true.repeat(6, axis=0) + generator.uniform(-1, 1, (6 * count, 4, 2))
        kept = Candidates(noisy, generator.uniform(0.3, 1, 6 * count)).suppressed(20)
        assert [found.score for found in kept] == sorted((found.score for found in kept), reverse=True)
        assert np.abs(sorted(found.corners.tolist() for found in kept) - true).max() < 1


@pytest.mark.parametrize("scale", [1, 3])
def test_rectifying_a_box_is_cropping_it(scale):
    small = np.random.default_rng(2).integers(0, 256, (40, 60, 3), np.uint8)
    image = small.repeat(scale, axis=0).repeat(scale, axis=1)
    view = geometry.rectify(image, geometry.corners_of((10, 8, 32, 16)) * scale, (32, 16))
    assert np.abs(view.astype(int) - small[8:24, 10:42]).mean() < (1 if scale == 1 else 30)
