import random
import subprocess
import sys

import numpy as np
import pytest
from alpr_scenes import alpr, box, plate, street

from lpr_agent.alpr import Alpr, AlprSettings, pyramid
from lpr_agent.alpr.shapes import ALPHABET
from lpr_agent.detection.geometry import iou
from lpr_agent.errors import LprError
from lpr_agent.inference import shipped_network


@pytest.mark.parametrize("settings", [{}, {"precision": "float32"}, {"pyramid_scales": "image"}])
def test_two_plates_are_found_and_read(settings):
    cars = [("KX 582 TR", 90, 150, 110), ("MH 374 ZE", 420, 380, 90)]
    plates = sorted(alpr(**settings).read(street(*cars)), key=lambda found: found.box)
    assert [found.text for found in plates] == ["KX582TR", "MH374ZE"]
    assert all(iou(found.box, box(*car)) > 0.7 for found, car in zip(plates, cars, strict=True))


def test_any_text_is_read_at_any_place_and_size():
    choose, right = random.Random(0), 0
    symbols = sorted(set(ALPHABET) - set("O0I1Q"))  # this font's Q hangs below the line, and reads as O
    for _ in range(25):
        text = "".join(choose.choices(symbols, k=choose.randint(5, 7)))
        car = (text, choose.randint(25, 370), choose.randint(10, 400), choose.randint(80, 240))
        right += [found.text for found in alpr().read(street(car))] == [text]
    assert right >= 23


def test_a_two_row_plate_comes_back_whole():
    (found,) = alpr().read(street(("KXR/5827", 250, 200, 90)))
    assert (found.rows, found.text) == (("KXR", "5827"), "KXR5827")


def test_a_blotted_row_withholds_the_plate():
    blotted = plate("KXR/5827").copy()
    blotted[112:198, 30:270] = np.random.default_rng(0).integers(0, 255, (1, 24, 1)).repeat(10, axis=1)
    assert alpr().read_crop(blotted).text == ""


def test_only_the_pyramid_finds_a_far_plate():
    car = ("KX 582 TR", 3000, 1400, 32)
    scene = street(car, size=(3840, 2160))
    assert [iou(found.box, box(*car)) > 0.5 for found in alpr().read(scene)] == [True]
    assert alpr(pyramidal_search_enabled=False).read(scene) == []


def test_a_near_plate_does_not_hide_a_far_one():
    scene = street(("KX 582 TR", 400, 600, 330), ("MH 374 ZE", 1650, 200, 40), size=(1920, 1080))
    assert len(alpr().read(scene)) == 2


def test_a_close_up_ends_the_search_unless_the_sensitivity_is_high():
    scene = street(("KX 582 TR", 400, 400, 450), size=(1280, 960))
    usual, eager = (alpr(pyramidal_search_sensitivity=value).detector for value in (0.28, 1.0))
    found = usual.search(scene)
    assert not usual._needs_refinement(found, 1280) and eager._needs_refinement(found, 1280)


def test_levels_are_few_and_reach_further_with_sensitivity():
    choose = random.Random(1)
    for _ in range(200):
        image = np.broadcast_to(np.uint8(0), (choose.randint(1, 9000), choose.randint(1, 13000), 3))
        first = pyramid.first_pass_scale(image, pyramid.FIRST_PASS_SIDE)
        low, high = (pyramid.finer_scales(image, value, first) for value in sorted([choose.random(), choose.random()]))
        assert len(high) <= 6 and high == sorted(high) and max(low, default=0) <= max(high, default=0) <= 1


def test_a_plate_cut_by_the_edge_is_not_read_in_part():
    for left in (-25, -45, -70, 535, 560):
        assert [found.text for found in alpr().read(street(("KX 582 TR", left, 200, 140))) if found.text] == []


def test_a_tight_crop_is_read_without_being_announced():
    assert [found.text for found in alpr().read(plate("KX 582 TR"))] == ["KX582TR"]


def test_a_read_below_the_threshold_is_withheld():
    (found,) = alpr(min_confidence=1.0).read(street(("KX 582 TR", 200, 200, 120)))
    assert found.text == "" and set(found.record()) == {"box", "corners", "score"}


def test_a_pattern_settles_o_against_zero():
    assert alpr(patterns=("@@ ### @@",)).read_crop(plate("K0 5O2 TR")).text == "KO502TR"


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2), (17, 31), (480, 640)])
def test_noise_of_any_shape_holds_no_plate(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert [found.text for found in (*alpr().read(noise), alpr().read_crop(noise)) if found.text] == []


@pytest.mark.parametrize("image", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8)])
def test_other_arrays_are_refused(image):
    with pytest.raises(LprError, match="must be RGB"):
        alpr().read(image)


def test_a_folder_without_networks_is_refused(tmp_path):
    with pytest.raises(LprError, match="holds no plate networks"):
        Alpr(AlprSettings(networks=str(tmp_path)))


def test_the_weights_are_under_15_mb():
    assert 1e6 < sum(path.stat().st_size for path in shipped_network("any").parent.glob("plate_*")) < 15e6


def test_reading_imports_nothing_heavy():
    code = "import sys, lpr_agent.cli.read; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"keras", "tensorflow", "rclpy", "gz"} & set(modules)
