"""The street's plan, its course checks, and the scoring of a patrol."""

import dataclasses
import itertools
from collections import Counter

import numpy as np
import pytest
import yaml
from kerbside import look, plan, sighting

from lpr_agent.arena.course_file import course_path, load_course
from lpr_agent.arena.street import plan as plans
from lpr_agent.arena.street.rounds import MAX_ROUNDS, RoundCounter
from lpr_agent.arena.street.scoring import PatrolScore
from lpr_agent.cli.main import main
from lpr_agent.errors import LprError
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.setup import prepare_patrol
from lpr_agent.vehicles import EmptyBay, ParkingRules
from lpr_agent.vehicles.log import Finding, PatrolLog
from lpr_agent.vehicles.log.records import OVERSTAY

STREET = load_course("street")
DOCUMENT = yaml.safe_load(course_path("street").read_text())
LOOP, LIMIT_S = STREET.roads[0].centre, 25.0


@pytest.mark.parametrize("seed", range(4))
def test_a_street_has_many_types_recurring_hubcaps_and_twins(seed):
    parked = list(plan(seed).rounds[0].values())
    assert len({each.design.body for each in parked}) >= 6
    assert len({each.plate.text for each in parked}) == len(parked)
    assert Counter(each.design.hubcaps[0] for each in parked).most_common(1)[0][1] > 1
    twins = [(a, b) for a, b in itertools.combinations(parked, 2) if a.design.trim == b.design.trim]
    assert len(twins) == 2 and all(not set(a.design.hubcaps) & set(b.design.hubcaps) for a, b in twins)


@pytest.mark.parametrize("seed", range(3))
def test_the_listed_changes_are_all_that_changes(seed):
    rounds = plan(seed, MAX_ROUNDS)
    for index, (before, after) in enumerate(itertools.pairwise(rounds.rounds), 1):
        changes = [change for change in rounds.changes if change.round == index]
        assert {change.kind for change in changes} == {
            plans.MOVED,
            plans.REPLACED,
            plans.CLONED,
            plans.SWAPPED,
            plans.HIDDEN,
        }
        listed = [bay for change in changes for bay in change.bays]
        assert sorted(listed) == sorted(bay for bay in after if after[bay] is not before.get(bay))
        assert len(before) == len({parked.vehicle for parked in after.values()})


def test_a_seed_repeats_and_longer_patrols_go_on_from_shorter():
    def texts(rounds):
        return [{bay: parked.plate.text for bay, parked in street.items()} for street in rounds.rounds[:2]]

    assert texts(plan(1, 2)) == texts(plan(1, 3)) != texts(plan(2, 3))


def test_rounds_are_counted_by_the_way_driven():
    counter = RoundCounter(STREET)
    wobble = [0, -0.05, 0.05, -0.05, *np.arange(0, LOOP.length - 0.1, 0.3)]
    assert {counter.update(LOOP.at(along % LOOP.length)) for along in wobble} == {0}
    assert [counter.update(LOOP.at(along % LOOP.length)) for along in (0.1, -0.1, 0.2)] == [1, 1, 1]


def perfect_look(parked):
    return look(parked.vehicle, (parked.vehicle, 0, -parked.vehicle))


def score(tmp_path, spoil=lambda seen: seen, more=lambda store: ()):
    """Of a patrol at 1 m/s that sees each vehicle perfectly, but for what `spoil` does."""
    rounds = plan()
    poses = [(time, *LOOP.at(time % LOOP.length)) for time in np.arange(0, 3 * LOOP.length, 0.05)]
    with PatrolLog(tmp_path / "log", ParkingRules(LIMIT_S, LIMIT_S)) as log:
        for (index, street), bay in itertools.product(enumerate(rounds.rounds), STREET.parking):
            stamp = index * LOOP.length + LOOP.locate(bay.pose.position)[0]
            if parked := street.get(bay.number):
                seen = sighting(stamp, bay.number, None if parked.hidden else parked.plate.text, perfect_look(parked))
                if seen := spoil(seen):
                    log.add(seen)
            else:
                log.add_empty_bay(EmptyBay(str(stamp), stamp, str(bay.number)))
        with log.reading() as store:
            scored = PatrolScore(STREET, rounds, poses, list(store.entries()), LIMIT_S)
            return scored.result([*store.findings(), *more(store)], [empty for empty, _ in store.empty_bays()])


def test_a_perfect_patrol_finds_everything_and_nothing_else(tmp_path):
    result = score(tmp_path)
    assert result["found"] == result["planted"] == len(plan().changes)
    assert result["overstays_found"] == result["overstays"] > 0
    assert (result["false_findings"], result["needless_doubts"], result["vehicles_sighted"]) == (0, 0, 36)
    assert (result["empty_bays"], result["empty_bays_found"], result["false_empty_bays"]) == (6, 6, 0)


def test_a_change_that_is_only_raised_for_review_is_found_but_not_firmly(tmp_path):
    result = score(tmp_path)
    assert {change["kind"] for change in result["changes"] if not change["found_firm"]} == {plans.CLONED, plans.HIDDEN}
    assert result["found_firm"] == result["found"] - 4


def test_a_patrol_that_sees_nothing_finds_nothing(tmp_path):
    result = score(tmp_path, lambda seen: None)
    assert (result["found"], result["false_findings"]) == (0, 0) and result["planted"]


def test_plates_alone_find_no_tampering(tmp_path):
    result = score(tmp_path, lambda seen: dataclasses.replace(seen, look=look(0, matcher="")))
    assert {change["kind"] for change in result["changes"] if change["found"]} == {plans.MOVED, plans.REPLACED}


def test_a_doubt_about_an_innocent_vehicle_is_counted(tmp_path):
    resident = next(parked for parked in plan().rounds[0].values() if parked.vehicle == 0).plate.text

    def miss_the_plate(seen):
        return (
            dataclasses.replace(seen, plate=None) if seen.plate == resident and seen.stamp > 2 * LOOP.length else seen
        )

    result = score(tmp_path, miss_the_plate)
    assert (result["needless_doubts"], result["false_findings"]) == (1, 0)


def test_a_wrong_accusation_is_counted(tmp_path):
    result = score(tmp_path, more=lambda store: [Finding(OVERSTAY, True, "", store.entry(2), store.entry(1))])
    assert (result["needless_doubts"], result["false_findings"]) == (0, 1)


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ([-2.25, -1.3], "0.39 to the right"),
        ([-2.25, -0.41], "0.39 to the right"),
        ([-2.0, -1.19], "within 0.72 of another"),
        ([-3.0, -1.19], "too near a bend"),
    ],
)
def test_a_misplaced_parking_bay_is_named(tmp_path, first, cause):
    (path := tmp_path / "mine.yaml").write_text(
        yaml.safe_dump(DOCUMENT | {"parking": [first, *DOCUMENT["parking"][1:]]})
    )
    with pytest.raises(LprError, match=f"parking bay [12] at .*{cause}"):
        load_course(str(path))


def test_the_agent_is_told_nothing_of_the_seed(tmp_path):
    first, second = (prepare_patrol(RaceOptions(seed, "street", robot="warden"), 3, tmp_path)[1] for seed in (1, 2))
    assert {node for node in first.settings if first.values(node) != second.values(node)} == {
        "referee",
        "traffic",
        "camera_effects",
        "street",
    }


def test_the_limits_follow_the_robots_speed_unless_they_are_given(tmp_path):
    def rules(text):
        (tmp_path / "mine.yaml").write_text(f"/**: {{ros__parameters: {text}}}")
        options = RaceOptions(1, "street", robot="warden", params=tmp_path / "mine.yaml")
        return prepare_patrol(options, 3, tmp_path)[1].settings["patrol_log"].rules

    assert rules("{limits.max_speed: 0.2}").longest_gap_s == 2 * rules("{}").longest_gap_s
    assert rules("{rules.stay_limit_s: 7}").stay_limit_s == 7


def test_a_course_without_parking_is_refused(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["patrol", "--course", "classic"]) == 1
    assert "no `parking`" in capsys.readouterr().err and not list(tmp_path.iterdir())
