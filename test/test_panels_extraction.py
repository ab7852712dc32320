import dataclasses

import cv2
import numpy as np
import pytest
from panel_scenes import Camera, Car, jpeg, photograph

from lpr_agent.errors import LprError
from lpr_agent.panels import ExtractionSettings, PanelExtractor, layout, read_panels
from lpr_agent.panels.texture import draw_panel, random_plate


def plates(frame, cropped=False):
    return [(plate.bay, plate.text) for plate in read_panels(frame, cropped)]


def random_car(rng):
    ahead, right = rng.uniform(0.15, 0.25), rng.uniform(-0.2, 0.2)
    return Car(random_plate(rng), int(rng.integers(10)), ahead, right, int(rng.integers(3)))


def test_texture_has_the_competitions_layout():
    texture = draw_panel(7, "HE80")
    assert texture.shape == (1800, 600, 3)
    ink_rows = np.flatnonzero((texture == (0, 0, 255)).all(axis=2).any(axis=1))
    assert ink_rows[[0, -1]] == pytest.approx([1345, 1471], abs=2)
    assert texture[[1250, 1251, 1548, 1549], 5].tolist() == [[255] * 3, [216, 217, 221], [216, 217, 221], [255] * 3]


@pytest.mark.parametrize(("bay", "text"), [(10, "AB12"), (-1, "AB12"), (1, "ab12"), (1, "A123"), (1, "AB123")])
def test_texture_refuses_what_no_panel_shows(bay, text):
    with pytest.raises(LprError):
        draw_panel(bay, text)


def test_random_plates_use_every_character_in_every_place():
    rng = np.random.default_rng(0)
    places = ["".join(sorted(set(place))) for place in zip(*(random_plate(rng) for _ in range(1000)), strict=True)]
    assert places == [layout.LETTERS, layout.LETTERS, layout.DIGITS, layout.DIGITS]


@pytest.mark.parametrize("seed", range(8))
def test_corners_match_the_projection(seed):
    rng = np.random.default_rng(seed)
    car, camera = random_car(rng), Camera(yaw=rng.uniform(-0.2, 0.2))
    panel = PanelExtractor().extract(photograph(car, camera=camera, seed=seed))[0]
    truth = camera.project(car.panel())
    assert panel.image.shape == (layout.PANEL_HEIGHT, layout.PANEL_WIDTH, 3)
    assert panel.corners[:, 0] == pytest.approx(truth[:, 0], abs=1.5)
    assert panel.corners[:, 1] == pytest.approx(truth[:, 1], abs=0.05 * np.ptp(truth[:, 1]))
    assert panel.box == pytest.approx((*truth.min(axis=0), *np.ptp(truth, axis=0)), abs=5)


@pytest.mark.parametrize(
    "camera",
    [
        Camera(640, 480),
        Camera(1001, 563),
        Camera(2560, 1440),
        Camera(yaw=0.5),
        Camera(roll=0.25),
        Camera(roll=-0.25),
        Camera(pitch=0.35, above=0.15),
        Camera(pitch=-0.15, above=0.04),
    ],
)
def test_any_camera_reads_the_plate(camera):
    assert plates(photograph(Car(ahead=0.14, right=-0.1), camera=camera)) == [(3, "KX58")]


@pytest.mark.parametrize("light", range(3))
@pytest.mark.parametrize(("gain", "haze"), [((1, 1, 1), 0), ((0.6, 0.48, 0.42), 0), ((0.5, 0.5, 0.5), 90)])
def test_day_dusk_and_fog_survive_jpeg(light, gain, haze):
    frame = cv2.transform(photograph(Car(ahead=0.15, light=light)), np.column_stack([np.diag(gain), [haze] * 3]))
    assert plates(jpeg(frame, 80)) == [(3, "KX58")]


@pytest.mark.parametrize("right", [-0.75, -0.6, -0.45])
def test_a_car_behind_does_not_move_the_corners(right):
    assert plates(photograph(Car(), Car("AA00", 1, ahead=0.6, right=right)))[0] == (3, "KX58")


def test_two_panels_come_tallest_first():
    frame = photograph(Car("AB12", 1, 0.22, -0.2), Car("CD34", 2, 0.15, 0.2))
    assert sorted(plates(frame)) == [(1, "AB12"), (2, "CD34")]
    (nearest,) = PanelExtractor(ExtractionSettings(max_panels=1)).extract(frame)
    assert nearest.box[0] > 640


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("lost", [-0.02, 0.0, 0.04])
def test_one_strip_may_be_out_of_view(side, lost):
    assert plates(cut_frame(Car(ahead=0.13), side, lost)) == [(3, "KX58")]


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("text", ["BE38", "OR80", "HL14"])
def test_a_cut_off_plate_is_never_misread(side, text):
    for lost in np.arange(0.08, 0.6, 0.03):
        assert plates(cut_frame(Car(text, ahead=0.13), side, lost)) in ([], [(3, text)]), lost


def cut_frame(car, side, lost):
    (left, _), (right, _) = Camera().project(car.panel())[:2]
    frame, cut = photograph(car), lost * (right - left)
    return frame[:, round(left + cut) :] if side == "left" else frame[:, : round(right - cut)]


@pytest.mark.parametrize("colour", [(84, 84, 84), (35, 35, 35), (20, 25, 80), (200, 200, 200)])
def test_a_hidden_character_is_never_misread_confidently(colour):
    rng = np.random.default_rng(colour)
    for _ in range(12):
        car = dataclasses.replace(random_car(rng), ahead=0.16)
        (left, top), _, (right, bottom), _ = Camera().project(car.panel())
        start, width = rng.uniform(left - 20, right - 10), rng.uniform(5, 50)
        frame = cv2.rectangle(photograph(car), (int(start), int(top)), (int(start + width), int(bottom)), colour, -1)
        confident = [(plate.bay, plate.text) for plate in read_panels(frame) if plate.confidence > 0.9]
        assert confident in ([], [(car.bay, car.text)])


def test_sky_windscreen_and_the_gap_between_cars_are_not_panels():
    frame = photograph()
    for x in range(40, 1280, 130):
        cv2.rectangle(frame, (x, 60), (x + 50, 300), (60, 60, 60), -1)  # trunks against the sky
    cv2.rectangle(frame, (800, 350), (1000, 470), (90, 10, 10), -1)
    cv2.rectangle(frame, (830, 360), (970, 410), (10, 10, 160), -1)
    for x in (150, 330):
        cv2.rectangle(frame, (x, 362), (x + 100, 480), (0, 0, 102), -1)
    assert PanelExtractor().extract(frame) == []


@pytest.mark.parametrize("seed", range(30))
def test_blue_clutter_of_any_size_gives_no_plate(seed):
    rng = np.random.default_rng(seed)
    palette = np.array([(0, 0, 102), (102, 102, 102), (99, 99, 201), (28, 140, 68), (0, 0, 0)], np.uint8)
    cells = palette[rng.integers(len(palette), size=rng.integers(1, 40, 2))]
    size = (
        (1400 ** rng.random(2) ** 0.3).astype(int).tolist() if seed > 3 else [(1, 1), (1, 900), (2000, 1), (3, 2)][seed]
    )
    frame = cv2.resize(cells, size, interpolation=cv2.INTER_NEAREST)
    assert plates(frame) == plates(frame, cropped=True) == []


@pytest.mark.parametrize("image", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8)])
def test_other_arrays_are_refused(image):
    with pytest.raises(LprError, match="must be RGB"):
        PanelExtractor().extract(image)
