"""Framing, features, the cascade's members and its thresholds."""

import cv2
import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from lpr_agent.errors import LprError
from lpr_agent.training.vehicles import fitting, thresholds
from lpr_agent.vehicles import main_plate
from lpr_agent.vehicles.cascade import Opinion, Thresholds, decide, majority, opinions
from lpr_agent.vehicles.features import DESCRIPTORS
from lpr_agent.vehicles.framing import SIDE, cut_patch
from lpr_agent.vehicles.members import Votes

PLATE = np.array([[150, 170], [250, 170], [250, 193], [150, 193]], np.float32)


def backdrop(seed):
    coarse = np.random.default_rng(seed).integers(0, 110, (30, 40, 3), np.uint8)
    return cv2.resize(coarse, (400, 300), interpolation=cv2.INTER_CUBIC)


def painted(image, corners, shade):
    return cv2.fillConvexPoly(image.copy(), corners.round().astype(np.int32), (shade,) * 3)


def random_move(seed):
    random = np.random.default_rng(seed)
    move = cv2.getRotationMatrix2D((200, 180), random.uniform(-8, 8), random.uniform(0.7, 1.2))
    move[:, 2] += random.uniform(-15, 15, 2)
    return move


def clusters(classes, seed=0):
    random = np.random.default_rng(seed)
    labels = np.arange(30 * classes) % classes
    points = (random.normal(size=(classes, 20))[labels] + random.normal(size=(len(labels), 20))).astype(np.float32)
    return points / np.linalg.norm(points, axis=1, keepdims=True), labels


@pytest.mark.parametrize("seed", range(8))
def test_a_painted_plate_is_found_through_jpeg(seed):
    corners = cv2.transform(PLATE[None], random_move(seed))[0]
    image = cv2.imdecode(cv2.imencode(".jpg", painted(backdrop(seed), corners, (128, 255)[seed % 2]))[1], 1)
    assert np.abs(main_plate(image, lambda _: []) - corners).max() < 4
    assert main_plate(backdrop(seed), lambda _: []) is None


def test_the_widest_plate_counts_before_glare_and_a_far_one_not_at_all():
    glare = painted(backdrop(0), PLATE - 80, 255)
    assert main_plate(glare, lambda _: [PLATE / 2, PLATE]) is PLATE
    assert main_plate(backdrop(0), lambda _: [PLATE / 5]) is None


@pytest.mark.parametrize("seed", range(5))
def test_the_front_is_the_same_wherever_the_vehicle_stands_and_whatever_its_plate_says(seed):
    image, move = backdrop(seed), random_move(seed)
    moved = cv2.warpAffine(painted(image, PLATE, 255), move, (400, 300), borderMode=cv2.BORDER_REPLICATE)
    patch = cut_patch(moved, "plate", cv2.transform(PLATE[None], move)[0])
    assert np.abs(patch.astype(int) - cut_patch(image, "plate", PLATE)).mean() < 3


def test_framing_takes_any_size_and_refuses_what_is_no_image_or_plate():
    for shape in ((1, 1, 3), (2, 3000, 3), (3000, 2, 3)):
        image = np.zeros(shape, np.uint8)
        assert main_plate(image, lambda _: []) is None
        assert cut_patch(image, "whole", None).shape == cut_patch(image, "plate", 0 * PLATE).shape == (SIDE, SIDE)
    with pytest.raises(LprError, match="RGB"):
        cut_patch(np.zeros((9, 9)), "whole", None)
    with pytest.raises(LprError, match="four corners"):
        cut_patch(backdrop(0), "plate", np.array([1, 2, 30, 10]))


@pytest.mark.parametrize("name", DESCRIPTORS)
def test_features_follow_shape_and_not_light(name):
    describe, patch = DESCRIPTORS[name], cut_patch(backdrop(0), "whole", None)
    darker, turned = (np.linalg.norm(describe(other) - describe(patch)) for other in (patch // 2, patch.T))
    assert darker < 0.2 * turned
    assert not describe(np.zeros_like(patch)).any()


def test_features_peak_at_the_direction_and_wavelength_of_stripes():
    stripes = np.tile(128 + 60 * np.sin(np.arange(SIDE) * 2 * np.pi / 8), (SIDE, 1)).astype(np.uint8)
    assert DESCRIPTORS["phog"](stripes)[:9].argmax() == 0
    peaks = [DESCRIPTORS["gabor"](each).reshape(-1, 24).mean(axis=0).argmax() for each in (stripes, stripes.T)]
    assert [divmod(peak, 8) for peak in peaks] == [(1, 0), (1, 4)]


@pytest.mark.parametrize("classes", [2, 4])
def test_the_stored_members_answer_as_scikit_learn_does(classes):
    points, labels = clusters(classes)
    others = clusters(classes, seed=1)[0]
    forest = RandomForestClassifier(15, random_state=0).fit(points, labels)
    votes = fitting.trees_of(forest).vote(others, classes)
    assert np.array_equal(votes.labels[:, 0], forest.predict(others))
    assert np.allclose(votes.strengths[:, 0], forest.predict_proba(others).max(axis=1))
    margins = [SVC(C=10, gamma=1).fit(points, labels == each).decision_function(others) for each in range(classes)]
    strengths = fitting.fit_svm(points, labels).vote(others).strengths[:, 0]
    assert np.allclose(strengths, np.clip((np.max(margins, axis=0) + 1) / 2, 0, 1), atol=0.01)


@pytest.mark.parametrize("classes", [2, 4])
def test_each_network_of_the_rotation_forest_has_its_own_rotation_folded_in(classes):
    points, labels = clusters(classes)
    random = np.random.RandomState(0)
    turns = [fitting.rotation(points, labels, random) for _ in range(3)]
    assert all(np.allclose(turn @ turn.T, np.eye(20), atol=1e-5) for turn in turns)
    assert not np.allclose(turns[0], turns[1])
    assert (fitting.fit_perceptrons(points, labels, turns, random).vote(points).labels == labels[:, None]).all()


def test_heads_choose_the_label_and_strength_only_breaks_ties():
    votes = Votes(np.array([[0, 0, 0, 1], [0, 0, 1, 1]]), np.array([[0.2, 0.2, 0.2, 1], [0.5, 0.5, 0.6, 0.6]]))
    opinion = majority(2, votes)
    assert opinion.labels.tolist() == [0, 1]
    assert opinion.consensus == pytest.approx([0.15, 0.3])


def test_the_second_stage_takes_only_what_the_first_rejects_and_the_ensembles_have_an_equal_say():
    first = Votes(np.array([[0, 0, 0, 0], [0, 0, 1, 2], [0, 0, 0, 2]]), np.ones((3, 4)))
    second = Votes(np.array([[1] * 25, [1] * 25, [1] * 15 + [2] * 10]), np.ones((3, 25)))
    decisions = decide(*opinions(3, first, second), Thresholds(0.9, 0.5))
    assert decisions.labels.tolist() == [0, 1, 0]
    assert decisions.by_first.tolist() == [True, False, False]
    assert decisions.accepted.tolist() == [True, True, False]


@pytest.mark.parametrize("seed", range(5))
def test_thresholds_keep_to_the_wanted_error_rate_on_new_images(seed):
    random = np.random.default_rng(seed)

    def sample():
        consensus = random.uniform(0, 1, 4000)
        labels = (random.uniform(0, 1, 4000) < 0.5 * (1 - consensus) ** 2).astype(int)
        return Opinion(labels, consensus), Opinion(labels, consensus + random.normal(0, 0.02, 4000)), 0 * labels

    held_out, wanted = sample(), random.uniform(0.03, 0.1)
    ladder = thresholds.ladder(*held_out[:2])
    step = thresholds.choose_step(thresholds.curve(*held_out, ladder), wanted, 0)
    new = thresholds.curve(*sample(), ladder)
    assert 1 - new.accuracy[step] == pytest.approx(wanted, abs=0.02)
    assert (np.diff(new.rejected) >= 0).all()


@pytest.mark.parametrize("error_rate", [0, 0.05])
def test_faultless_images_still_leave_a_threshold_against_unknown_vehicles(error_rate):
    opinion = Opinion(np.zeros(500, int), np.linspace(0.5, 1, 500))
    curve = thresholds.curve(opinion, opinion, opinion.labels, thresholds.ladder(opinion, opinion))
    assert curve.rejected[thresholds.choose_step(curve, error_rate, 0.02)] == pytest.approx(0.02)
