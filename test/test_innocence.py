"""No ordinary innocent story gives a firm finding, and what has no such story does."""

import dataclasses
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from kerbside import entries, look, said, sighting

from lpr_agent import vehicles
from lpr_agent.vehicles import ParkingRules
from lpr_agent.vehicles.log import PatrolLog
from lpr_agent.vehicles.log.records import OVERSTAY
from lpr_agent.vehicles.log.records import PLATE_ON_OTHER_VEHICLE as OTHER_VEHICLE
from lpr_agent.vehicles.log.records import VEHICLE_UNDER_OTHER_PLATE as OTHER_PLATE

RULES = ParkingRules(stay_limit_s=250, longest_gap_s=120)
RED, SHADE = (0.6, -0.6, -0.6), (-0.95, -0.88, -0.72)  # the second as in real photos of one car in sun and in shade
CAR, VAN = look(1), look(2, RED, "van")
OURS, THEIRS = "AB123CD", "XY987ZW"


@pytest.fixture
def log(tmp_path):
    with PatrolLog(tmp_path / "log", RULES) as log:
        yield log


def patrol(log, *rounds):
    """Rounds are 100 s apart. Each has a plate and a look by bay. Returns what each sighting raised."""
    return [said(log, 100 * index + bay, bay, *seen) for index, bays in enumerate(rounds) for bay, seen in bays.items()]


def firm(raised):
    return [kind for findings in raised for kind, is_firm in findings if is_firm]


BOTH = {1: (OURS, CAR), 2: (THEIRS, VAN)}
CROSSED, APART = {1: (THEIRS, CAR), 2: (OURS, VAN)}, {1: (OURS, CAR), 20: (THEIRS, VAN)}
STORIES = {
    "a car of the same model takes the bay": [{1: (OURS, CAR)}] * 2 + [{1: ("KL456MN", CAR)}] * 2,
    "a neighbour hides the plate for one pass": [{1: (OURS, CAR)}, {1: (None, CAR)}, {1: (OURS, CAR)}],
    "a neighbour hides the plate from then on": [{1: (OURS, CAR)}, {1: (None, CAR)}, {1: (None, CAR)}],
    "a car leaves and returns between passes": [{1: (OURS, CAR)}] * 4,
    "one misread character makes an unknown car another": [{1: (OURS, CAR)}, {1: (OURS, CAR), 2: (OURS, VAN)}],
    "and does so at every pass": [{1: (OURS, CAR), 2: (OURS, VAN)}] * 3,
    "two misread characters": [{1: (OURS, CAR)}, {1: ("A8128CD", CAR)}, {1: ("A8128CD", CAR)}],
    "two misread characters make the neighbour's plate": [{1: (OURS, CAR), 2: ("A8128CD", VAN)}]
    + [{1: (OURS, CAR), 2: (OURS, VAN)}] * 2,
    "one plate is misread in two ways": [{1: (OURS, CAR), 2: ("A8128GB", VAN)}]
    + [{1: (OURS, CAR), 2: (OURS, VAN)}] * 2,
    "two cars are both read in part": [{1: ("AB12", CAR), 2: ("AB12", VAN)}] * 3,
    "winter wheels": [{1: (OURS, CAR)}, {3: (OURS, look(5))}, {4: (OURS, look(5))}],
    "winter wheels that change the measured colour": [{1: (OURS, CAR)}, {3: (OURS, look(5, (0.9, 0.9, 0.9)))}],
    "steered wheels": [{1: (OURS, CAR)}, {1: (OURS, look(5))}],
    "steered wheels, in sun and then in shade": [{1: (OURS, CAR)}, {1: (OURS, look(5, SHADE))}],
    "shade makes it look like the bay's last car": [
        {1: (OURS, CAR), 2: (THEIRS, look(1, SHADE))},
        *[{2: (OURS, look(1, SHADE))}] * 2,
    ],
    "one pass reads the neighbour's plate": [BOTH, BOTH, {1: (THEIRS, CAR), 2: (THEIRS, VAN)}],
    "and so does the next": [BOTH, BOTH, *[{1: (THEIRS, CAR), 2: (THEIRS, VAN)}] * 2],
    "one pass crosses two neighbours' plates": [BOTH, CROSSED, BOTH],
    "the first pass crosses them": [CROSSED, BOTH, BOTH],
    "two bad passes have a good one between": [APART, APART, *[{1: (THEIRS, CAR)}, APART] * 2],
    "a plate passes to a new car of the model that stood in its bay": [{20: (THEIRS, VAN)}] * 2
    + [{}] * 900
    + [{1: (OURS, CAR)}, *[{1: (THEIRS, CAR)}] * 2],
    "a fleet's lettering is read for a plate": [{1: (OURS, CAR), 20: ("POLICE", VAN)}] * 2 + [{1: ("POLICE", CAR)}] * 2,
}


@pytest.mark.parametrize("story", STORIES)
def test_an_innocent_story_is_raised_for_review_and_accuses_no_one(log, story):
    raised = patrol(log, *STORIES[story])
    assert any(raised) and not firm(raised)


@pytest.mark.parametrize("sure", [True, False])
def test_a_car_of_the_same_model_has_a_stay_of_its_own(log, sure):
    raised = patrol(log, {1: (OURS, CAR)}, {1: ("KL456MN", CAR, sure)}, *[{1: ("KL456MN", CAR)}] * 2)
    assert (OVERSTAY, False) not in raised[-1] and entries(log)[-1].vehicle == 2 and entries(log)[-1].arrived > 100


def test_a_car_of_the_same_model_is_not_taken_for_one_that_owns_no_plate(log):
    patrol(log, {1: (OURS, CAR)}, {1: (OURS, VAN)}, {1: (THEIRS, VAN)})
    assert [entry.vehicle for entry in entries(log)] == [1, 2, 3]


def test_a_plate_that_was_first_read_unsurely_is_still_noticed_on_another_vehicle(log):
    assert patrol(log, {1: (OURS, CAR, False)}, {2: (OURS, VAN)}) == [set(), {(OTHER_VEHICLE, False)}]


def test_a_bay_that_was_passed_empty_ends_the_stay(log):
    patrol(log, *[{1: (OURS, CAR)}] * 3)
    for _ in range(2):
        log.add_empty_bay(vehicles.EmptyBay("sent twice", 250, "1"))
    assert said(log, 300, 1, OURS, CAR) == set() and entries(log)[-1].arrived == 300
    assert said(log, 400, 1, OURS, CAR) == set() and entries(log)[-1].arrived == 300
    with log.reading() as store:
        assert len(list(store.empty_bays())) == 1


@pytest.mark.parametrize("winter", [look(5), look(5, clear=False)])
def test_winter_wheels_are_raised_once_and_not_at_every_visit(log, winter):
    looks = [CAR, winter, winter, CAR, look(6), winter]
    raised = [said(log, 86_400 * day, day + 1, OURS, seen) for day, seen in enumerate(looks)]
    assert [bool(findings) for findings in raised] == [False, True, False, False, True, False]


@pytest.mark.parametrize(("first_is_there", "raised"), [(True, set()), (False, {(OTHER_PLATE, False)})])
def test_a_lookalike_raises_nothing_if_the_first_car_has_just_been_passed(log, first_is_there, raised):
    second_round = ({1: (OURS, CAR)} if first_is_there else {}) | {2: ("KL456MN", CAR)}
    assert patrol(log, BOTH, second_round)[-1] == raised


def test_swapped_plates_are_firm_for_both_once_the_second_is_seen(log):
    swapped = {1: (THEIRS, CAR), 20: (OURS, VAN)}
    *_, first, second, third, fourth = patrol(log, APART, swapped, swapped)
    assert (
        first == {(OTHER_PLATE, False), (OTHER_VEHICLE, False)}
        and len(firm([second])) == 2
        and third == fourth == set()
    )
    with log.reading() as store:
        stored = sorted((finding.entry.id, finding.kind, finding.firm) for finding in store.findings())
    assert stored == [(number, kind, True) for number in (3, 4) for kind in (OTHER_VEHICLE, OTHER_PLATE)]


def test_a_plate_taken_from_a_known_vehicle_is_firm_at_the_second_pass(log):
    patrol(log, APART, APART)
    raised = [said(log, stamp, 1, THEIRS, CAR) for stamp in (150, 152, 200)]
    assert [len(firm([findings])) for findings in raised] == [0, 0, 2]


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda seen: dataclasses.replace(seen, plate_sure=seen.stamp < 100), id="unsure reads"),
        pytest.param(lambda seen: dataclasses.replace(seen, plate=seen.plate[:4]), id="short texts"),
        pytest.param(lambda seen: dataclasses.replace(seen, bay=None), id="no bays"),
        pytest.param(
            lambda seen: dataclasses.replace(seen, look=dataclasses.replace(seen.look, type=None, paint=CAR.paint)),
            id="wheels alone",
        ),
    ],
)
def test_even_a_swap_needs_all_its_evidence(log, spoil):
    passes = [(0, 1, OURS, CAR), (20, 20, THEIRS, VAN), (100, 1, THEIRS, CAR), (120, 20, OURS, VAN)]
    findings = [finding for seen in passes for finding in log.add(spoil(sighting(*seen)))]
    assert findings and not any(finding.firm for finding in findings)


# Each car has something in common with another, and a reader's slip can turn a plate into its neighbour's in the list.
FLEET = [
    [("AB123CD", 1, RED, "sedan"), ("AB128CD", 2, (0, 0, 0), "van"), ("AB128XC", 3, (-0.6, 0, 0.6), "suv")],
    [("KL456MN", 1, (0, 0.7, -0.7), "van"), ("PR789ST", 1, (0, 0.7, -0.7), "van")],  # one model
    [("UV301WX", 4, (0, 0, 0), "sedan"), ("UV302WX", 4, (0, 0, 0), "sedan")],  # one firm's cars
]
CARS = [car for family in FLEET for car in family]
BAYS = 3


def mostly(usual, *others):
    """Evidence must be good in most ways for a slip in one to accuse anyone."""
    return st.sampled_from([usual] * 4 * len(others) + list(others))


@st.composite
def reads(draw, car):
    """A text, and whether the reader is sure of it. None is a hidden plate."""
    plate, slips = car[0], list(car[0])
    for place in draw(st.lists(st.integers(0, 6), max_size=2)):
        slips[place] = draw(st.sampled_from("38B2XC1"))
    near = [other for other, *_ in CARS if sum(a != b for a, b in zip(plate, other, strict=True)) <= 2]
    piece = plate[draw(mostly(0, 1, 3)) :][: draw(st.integers(3, 6))]
    return draw(st.sampled_from([plate, *near, *near, "".join(slips), piece, None])), draw(mostly(True, False))


@st.composite
def looks(draw, car):
    """With any wheels, in sun or shade, well or badly seen, and perhaps of a mistaken type."""
    _, hubcap, paint, kind = car
    hubcap, kind = draw(mostly(hubcap, 1, 2, 3, 5)), draw(mostly(kind, None, "van", "suv"))
    paint = [a + b for a, b in zip(paint, draw(mostly((0, 0, 0), SHADE)), strict=True)]
    clear, blend, matcher = draw(mostly((True, 0, "ours"), (False, 0, "ours"), (True, 0.6, "ours"), (False, 0, "")))
    return look(hubcap, paint, kind, clear, blend, matcher=matcher)


@st.composite
def histories(draw):
    """Passes of the bays. A car that stays is often seen just as before, since what misled the camera stays too."""
    cars = [*draw(st.sampled_from(FLEET)), draw(st.sampled_from(CARS)), None]
    street, passes, stamp, spacing = {}, [], 0, draw(mostly(20, 1))  # neighbours are never accused
    for _ in range(draw(st.integers(4, 9))):
        stamp += draw(mostly(100, 70, 3000))
        for bay in range(1, BAYS + 1):
            car, read, seen = street.pop(bay, (None, None, None))
            change = draw(st.sampled_from([None] * 3 + ["read"] * 3 + ["look", "car"])) if car else "car"
            if change == "car":
                car = draw(st.sampled_from(cars))
                street = {other: there for other, there in street.items() if there[0] != car}
            if car:
                read = draw(reads(car)) if change in ("car", "read") else read
                seen = draw(looks(car)) if change in ("car", "look") else seen
                street[bay] = car, read, seen
                passes.append((stamp + spacing * bay, bay, read[0], seen, read[1]))
    return passes


@settings(max_examples=300, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(histories())
def test_no_history_of_innocent_vehicles_gives_a_firm_finding(history):
    with tempfile.TemporaryDirectory() as folder, PatrolLog(Path(folder) / "log", RULES) as log:
        assert not firm(said(log, *seen) for seen in history)
