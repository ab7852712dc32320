"""Draws the street's vehicles from the seed, and plants the changes between one round and the next."""

import dataclasses
import itertools

import numpy as np

from lpr_agent.arena.course import Course
from lpr_agent.arena.seeds import Stream, generator
from lpr_agent.detection import geometry
from lpr_agent.dice import Dice
from lpr_agent.fleet.designs import BODIES, Design, invent_design, twin_of
from lpr_agent.fleet.hubcaps import invent_hubcap
from lpr_agent.training.alpr.plate_art import draw_plate
from lpr_agent.training.alpr.stock import LAYOUTS, training_stock

MOVED, REPLACED, CLONED, SWAPPED, HIDDEN = "moved", "replaced", "plate_cloned", "plates_swapped", "plate_hidden"
_HUBCAPS = 8  # among a dozen vehicles, so each design recurs
_VACANT = 2
_TWIN_PAIRS = 2
_PLATE_LAYOUTS = ("europe", "europe", "europe", "mercosur")
_PLATE_AREA = 4000  # pixels; about what the camera resolves, since the world's textures have no mip-maps


@dataclasses.dataclass(frozen=True, eq=False)
class Plate:
    text: str
    picture: np.ndarray


@dataclasses.dataclass(frozen=True)
class Parked:
    vehicle: int
    design: Design
    plate: Plate
    stance: int  # seeds the way that it faces, where it stands in the bay, and the turn of its wheels
    hidden: bool = False
    tampered: bool = False


Street = dict[int, Parked]  # by bay


@dataclasses.dataclass(frozen=True)
class Change:
    kind: str
    round: int  # the first that shows it, counted from 0
    bays: tuple[int, ...]


@dataclasses.dataclass(frozen=True)
class Plan:
    rounds: list[Street]
    changes: list[Change]


def plan_rounds(course: Course, seed: int, rounds: int) -> Plan:
    """More rounds go on from fewer: the first ones stay the same."""
    planner = _Planner(seed, [bay.number for bay in course.parking])
    plan = Plan([planner.first_round()], [])
    for index in range(1, rounds):
        street, changes = planner.next_round(plan.rounds[-1])
        plan.rounds.append(street)
        plan.changes.extend(Change(kind, index, bays) for kind, bays in changes)
    return plan


class _Planner:
    def __init__(self, seed: int, bays: list[int]) -> None:
        self._dice = dice = Dice(int(generator(seed, Stream.STREET).integers(2**62)))
        self._bays, self._numbers, self._texts = bays, itertools.count(), set[str]()
        self._catalogue = [invent_hubcap(dice) for _ in range(_HUBCAPS)]
        self._stock = training_stock(dice, [], [], [], variety=4)
        self._bodies = itertools.cycle(dice.sample(list(BODIES), len(BODIES)))

    def first_round(self) -> Street:
        bays = self._dice.sample(self._bays, len(self._bays) - _VACANT)
        street = {bay: self._newcomer() for bay in bays[:-_TWIN_PAIRS]}
        return street | {bay: self._twin(street[other]) for bay, other in zip(bays[-_TWIN_PAIRS:], bays, strict=False)}

    def next_round(self, before: Street) -> tuple[Street, list[tuple[str, tuple[int, ...]]]]:
        """Each vehicle meets with one change at most. Vehicle 0 meets with none, so that someone overstays."""
        street, dice = dict(before), self._dice
        honest = [bay for bay, parked in street.items() if parked.vehicle and not parked.tampered]
        dice.shuffle(honest)
        first, second, covered, twin, clone, *movers = (honest.pop() for _ in range(7))
        leavers = [bay for bay, parked in before.items() if parked.tampered] or [honest.pop()]
        street |= {bay: self._newcomer() for bay in leavers}
        street[twin] = self._twin(before[twin])
        street[clone] = dataclasses.replace(self._twin(before[clone]), plate=before[clone].plate, tampered=True)
        street[covered] = dataclasses.replace(before[covered], hidden=True, tampered=True)
        for bay, other in ((first, second), (second, first)):
            street[bay] = dataclasses.replace(before[bay], plate=before[other].plate, tampered=True)
        changes: list[tuple[str, tuple[int, ...]]] = [
            (SWAPPED, (first, second)),
            (HIDDEN, (covered,)),
            (CLONED, (clone,)),
        ]
        changes += [(REPLACED, (bay,)) for bay in (twin, *leavers)]
        for bay in movers:
            goal = dice.choice([free for free in self._bays if free not in street])
            street[goal] = dataclasses.replace(street.pop(bay), stance=dice.getrandbits(31))
            changes.append((MOVED, (goal,)))
        return street, changes

    def _newcomer(self) -> Parked:
        return self._park(invent_design(self._dice, self._catalogue, next(self._bodies)))

    def _twin(self, parked: Parked) -> Parked:
        return self._park(twin_of(self._dice, parked.design, self._catalogue))

    def _park(self, design: Design) -> Parked:
        while True:
            art = draw_plate(self._dice, self._stock, LAYOUTS[self._dice.choice(_PLATE_LAYOUTS)])
            if (text := "".join(art.rows)) not in self._texts:
                break
        self._texts.add(text)
        height = round((_PLATE_AREA / art.aspect) ** 0.5)
        picture = geometry.rectify(art.image[..., :3].copy(), art.corners, (round(height * art.aspect), height))
        return Parked(next(self._numbers), design, Plate(text, picture), self._dice.getrandbits(31))
