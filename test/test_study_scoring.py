from pathlib import Path

import numpy as np
import pytest

from lpr_agent.alpr.labels import Label
from lpr_agent.evaluation.study.curves import Scorer, estimate, match
from lpr_agent.evaluation.study.frames import Frame, split_by_time
from lpr_agent.evaluation.study.results import Row, summarise
from lpr_agent.evaluation.study.trials import Effort, plan_trial

PLATE, ELSEWHERE = (0, 0, 100, 30), (300, 300, 100, 30)


def ride(vehicles, name="night"):
    """Each item is a frame, and each of its letters a vehicle."""
    return [
        Frame(Path(f"{name}{index}.png"), tuple(Label(PLATE, (letter,)) for letter in letters))
        for index, letters in enumerate(vehicles)
    ]


def seen_in(frames):
    return {vehicle for frame in frames for vehicle in frame.vehicles}


def test_a_plate_takes_its_surest_detection_and_a_small_one_is_ignored():
    plates = np.array([PLATE, (500, 0, 30, 10), (0, 500, 100, 30)])
    found = np.array([(*PLATE, 0.6), (5, 0, 100, 30, 0.9), (500, 0, 30, 10, 0.8), (40, 500, 100, 30, 0.7)])
    scores, false = match(found, plates, plates[:, 2] >= 60)
    assert scores.tolist() == [0.9, -np.inf] and false == [0.7, 0.6]


def test_a_curve_worked_by_hand():
    """By score: hit, false, hit, false tied with a hit, false. The fourth plate is never found."""
    found = [
        [(*PLATE, 0.9), (*ELSEWHERE, 0.8)],
        [(*PLATE, 0.7), (*ELSEWHERE, 0.5)],
        [(*PLATE, 0.5)],
        [(*ELSEWHERE, 0.1)],
    ]
    found[3].append((600, 0, 40, 12, 1.0))  # too narrow to count
    rates = Scorer(ride("ABCD"), 60, 0).miss_rates(found, np.array([0.01, 0.24, 0.25, 0.49, 0.5, 10]))
    assert rates[0].tolist() == [0.75, 0.75, 0.5, 0.5, 0.25, 0.25]


def test_more_frames_of_the_same_vehicles_do_not_narrow_the_interval():
    def interval(vehicles, missed):
        found = [[] if vehicle in missed else [(*PLATE, 1)] for vehicle in vehicles]
        return estimate(Scorer(ride(vehicles), 60, 0).miss_rates(found, np.ones(1))[:, 0])

    assert interval("ABCD", "AB") == interval("ABCD" * 5, "AB") == (0.5, 0, 1)
    value, low, high = interval("ABCDEFGHIJKLMNOPQRST", "ABCDEFGHIJ")
    assert value == 0.5 and 0.25 <= low <= 0.3 and 0.7 <= high <= 0.75  # a binomial's, of 20


def test_a_verdict_needs_an_interval_clear_of_zero():
    trial = plan_trial("night", ride("UVWXYZ", "day"), [ride("ABCDEFGHIJKL")], Effort(), 60)
    none, every = [[]] * 12, [[(*PLATE, 1)]] * 12
    found = {Row("hog", "svm"): (none, every), Row("lbp", "svm"): (every, none), Row("cnn"): ([[], *every[1:]], every)}
    lines = summarise(trial, found, every, 0).lines
    assert [line.verdict for line in lines] == ["helps", "hurts", "unclear", "unclear", ""]
    assert [line.figures["specific"][0] for line in lines] == [0, 1, 0.5, 0, 0]


def test_the_cut_falls_between_vehicles():
    early, late = split_by_time(ride(["A", "AB", "B", "B", "C", "C", "C", "C", "C", "D"]))
    assert (seen_in(early), seen_in(late), len(early) + len(late)) == ({"A", "B"}, {"C", "D"}, 10)


@pytest.mark.parametrize("seed", range(20))
def test_no_vehicle_is_on_both_sides_and_the_sides_are_equal(seed):
    random = np.random.default_rng(seed)
    letters = np.array(list("ABCDEFGHIJKLMNPQRSTUVWXY"))
    passing = ["".join(letters[index // 3 + random.integers(0, 3, random.integers(3))]) for index in range(60)]
    passing[0] = passing[-1] = "Z"  # one that comes back
    fair = ride(random.choice([*"123456789Z"], random.integers(10, 80)), "day")
    trial = plan_trial("night", fair, [ride(passing)], Effort(images=int(random.integers(10, 40))), 60)
    assert len(trial.folds) == 2 and len({frame.path for frame in trial.test}) == len(trial.test) > 45
    for fold in trial.folds:
        assert len(fold.generic) == len(fold.specific)
        assert seen_in(fold.test).isdisjoint(seen_in([*fold.generic, *fold.specific]))
