"""Wheel selection, the detector and the matcher, and their commands."""

import dataclasses
import itertools
import json
import random

import numpy as np
import pytest
from kerbside import inspector, look
from PIL import Image

from lpr_agent.cli.main import main
from lpr_agent.dice import Dice
from lpr_agent.errors import LprError
from lpr_agent.fleet.designs import BODIES, LONGEST, TALLEST, WIDEST, invent_design
from lpr_agent.fleet.hubcaps import invent_hubcap
from lpr_agent.inference import shipped_network
from lpr_agent.training import recipe
from lpr_agent.training.sources import sample_source
from lpr_agent.training.wheels.matcher_samples import wheel_crop
from lpr_agent.vehicles import InspectionSettings, Inspector, compare
from lpr_agent.vehicles.labels import read_side_views
from lpr_agent.vehicles.signatures import wheel_scores
from lpr_agent.vehicles.wheels import Wheel, WheelRules, is_right, most_confident, select

BOX, RULES = (0, 0, 400, 140), WheelRules()


def wheel(x, y=110, score=0.8, size=56):
    return Wheel((x - size / 2, y - size / 2, size, size), score)


REAR, FRONT = wheel(85), wheel(325)


@pytest.mark.parametrize(
    "decoy", [wheel(200, 30, 0.99), wheel(200, score=0.99), wheel(440, score=0.99), wheel(10, score=0.99)]
)
def test_selection_passes_over_a_confident_box_where_no_wheel_can_be(decoy):
    assert decoy in most_confident([REAR, decoy, FRONT])
    assert select([FRONT, decoy, REAR], BOX, RULES) == (REAR, FRONT)


def test_alignment_prefers_the_line_that_more_wheels_lie_on():
    far_side, middle = wheel(310, 135, 0.9), wheel(230)
    assert select([REAR, FRONT, far_side], BOX, RULES) == (REAR, far_side)
    assert select([REAR, middle, FRONT, far_side], BOX, RULES) == (REAR, FRONT)


def test_one_wheel_is_no_pair():
    assert select([REAR, wheel(325, size=20)], BOX, RULES) is None
    assert select([REAR, wheel(120)], BOX, RULES) is select([], BOX, RULES) is most_confident([REAR]) is None


def test_selection_minds_neither_order_nor_a_mirror():
    draw, pairs = random.Random(0), 0
    for _ in range(300):
        wheels = [wheel(draw.uniform(0, 400), draw.uniform(90, 130), draw.random()) for _ in range(6)]
        mirrored = {wheel(400 - each.centre[0], each.centre[1], each.score): each for each in wheels}
        chosen, other = select(wheels, BOX, RULES), select(draw.sample(list(mirrored), 6), BOX, RULES)
        assert chosen == (other and (mirrored[other[1]], mirrored[other[0]]))
        pairs += bool(chosen)
    assert pairs > 100


def test_the_criterion_adds_up_both_errors():
    truth = [FRONT.box, REAR.box]
    assert is_right((wheel(90), wheel(331)), truth, BOX)
    assert not is_right((wheel(91), wheel(332)), truth, BOX) and not is_right(None, truth, BOX)


def test_front_meets_front_unless_the_facing_is_unknown():
    odd = dataclasses.replace(look(1), signatures=np.eye(64, dtype=np.float32)[[1, 2]])
    crossed = dataclasses.replace(odd, signatures=odd.signatures[::-1])
    assert compare(odd, odd).score > 0.99 > 0.01 > compare(odd, crossed).score
    assert compare(odd, dataclasses.replace(crossed, oriented=False)).score > 0.99
    assert compare(odd, look(1)).score == pytest.approx(0.5, abs=0.01)


def test_type_and_colour_rule_out_but_never_move_the_score():
    plain = compare(look(1), look(1, blend=0.4))
    for other in (look(1, blend=0.4, kind="van"), look(1, (1, 0, -1), blend=0.4)):
        compared = compare(look(1), other)
        assert plain.matches and not compared.matches and compared.score == plain.score


@pytest.mark.parametrize(
    ("other", "sure"),
    [
        pytest.param(look(2), False, id="steered wheels"),
        pytest.param(look(1, (-0.9, -0.85, -0.7)), False, id="shade"),
        pytest.param(look(2, (-0.9, -0.85, -0.7)), False, id="steered wheels in shade"),
        pytest.param(look(1, (-0.9, -0.85, -0.7), "van"), False, id="a mistaken type in shade"),
        pytest.param(look(2, (0.6, -0.6, -0.6)), True, id="wheels and hue"),
        pytest.param(look(2, kind="van"), True, id="wheels and type"),
    ],
)
def test_two_views_surely_differ_only_on_two_counts_that_light_does_not_explain(other, sure):
    compared = compare(look(1), other)
    assert not compared.matches and compared.different == sure


def test_designs_keep_to_the_size_that_the_street_allows():
    dice = Dice(0)
    for body in [*BODIES] * 40:
        design = invent_design(dice, [invent_hubcap(dice)], body)
        assert design.length <= LONGEST and design.width <= WIDEST and design.height <= TALLEST + 1e-9
        assert (np.diff(design.outline[:, 0]) >= 0).all()


def test_a_signature_is_the_same_for_a_turned_or_mirrored_wheel():
    dice, sign = Dice(3), inspector().matcher.signature
    crops = [wheel_crop(dice, invent_hubcap(dice)) for _ in range(30)]
    pairs = [np.array([sign(crop)] * 2) for crop in crops]
    turned = [np.array([sign(np.rot90(crop).copy()), sign(crop[:, ::-1].copy())]) for crop in crops]
    assert min(wheel_scores(a, b).min() for a, b in zip(pairs, turned, strict=True)) > 0.95
    assert np.mean([wheel_scores(a, b) for a, b in itertools.pairwise(pairs)]) < 0.15


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rendered")
    assert main(["vehicle", "render", str(folder), "--vehicles", "32", "--views", "2", "--seed", "77"]) == 0
    return folder


@pytest.fixture
def lpr(capsys):
    def run(*words):
        capsys.readouterr()
        status = main([*map(str, words), "--json"])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_unseen_vehicles_wheels_are_found_and_matched(rendered, lpr):
    status, (summary,) = lpr("eval", "wheels", rendered, "--find-vehicles")
    assert (status, summary["images"], summary["vehicles"], summary["pairs"]) == (0, 64, 32, 64)
    assert summary["selected"]["images_right"] > 0.92 and summary["selected"]["pairs_right"] > 0.85


def test_the_front_wheel_is_told_whichever_way_a_vehicle_faces(rendered):
    right = []
    for view in read_side_views(rendered)[::2]:
        image, faces_right = np.array(Image.open(view.path)), view.wheels[1][0] > view.wheels[0][0]
        facing = inspector().inspect(image, view.box).facing
        right.append(facing == ("right" if faces_right else "left"))
    assert np.mean(right) > 0.85


def test_match_knows_a_mirror_image_and_says_when_it_cannot_tell(rendered, lpr, tmp_path):
    first = rendered / "images" / "00001-0.jpg"
    Image.open(first).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / "a_mirror.png")
    Image.new("RGB", (300, 200), "grey").save(tmp_path / "b_blank.png")
    (tmp_path / "c_broken.jpg").write_text("no image")
    status, (mirror, blank, broken, other) = lpr(
        "vehicle", "match", first, tmp_path, rendered / "images" / "00003-0.jpg"
    )
    assert (status, mirror["match"], other["match"], blank["match"], blank["sure"]) == (1, True, False, None, False)
    assert {each["facing"] for each in mirror["vehicles"]} == {"left", "right"} and "not an image" in broken["error"]


def test_wheels_takes_a_box_and_marks_a_copy(rendered, lpr, tmp_path):
    view = read_side_views(rendered)[0]
    box = "--box=" + ",".join(map(str, view.box))
    status, (record,) = lpr("vehicle", "wheels", view.path, box, "--annotate", tmp_path)
    found = [wheel["box"] for wheel in record["vehicles"][0]["wheels"]]
    assert status == 0 and np.abs(np.subtract(found, view.wheels)).max() < 8 and len(list(tmp_path.iterdir())) == 1
    assert "outside" in lpr("vehicle", "wheels", view.path, "--box", "9000,0,50,50")[1][0]["error"]


@pytest.mark.parametrize("size", [(1, 1), (3, 5000), (5000, 3), (40, 30)])
def test_an_image_of_any_shape_is_answered(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    assert not any(each.wheels for image in (noise, 0 * noise) for each in inspector().inspect_all(image))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("file,x,y\n", "header"), ("file,x1,y1,x2,y2\n", "no images"), ("file,x1,y1,x2,y2\na,5,5,4,9", "line 2")],
)
def test_bad_labels_are_named(tmp_path, text, cause):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(LprError, match=cause):
        read_side_views(tmp_path)


@pytest.mark.parametrize("network", [recipe.VEHICLE_DETECTOR, recipe.MATCHER])
def test_fine_tuning_gives_networks_that_work(rendered, tmp_path, network):
    pytest.importorskip("tf2onnx")
    from lpr_agent.training.wheels.packaging import package

    start = shipped_network(network).with_suffix(".npz")
    plan = recipe.Recipe(network, tmp_path, 1e-4, 8, 1e-5, 0.3, data=(rendered,), start=start, pool_gigabytes=0.01)
    recipe.train(plan, source := sample_source(plan))
    package(plan, plan.weights, source, examples=16)
    view = read_side_views(rendered)[0]
    tuned, image = Inspector(InspectionSettings(networks=str(tmp_path))), np.array(Image.open(view.path))
    assert plan.weights.read_bytes() != start.read_bytes()
    assert is_right(tuned.wheels(image, view.box), view.wheels, view.box)
    assert (tuned.matcher.name != inspector().matcher.name) == (network == recipe.MATCHER)
