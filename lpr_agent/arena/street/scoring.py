"""Sets a patrol's log against what the arena planted. A sighting is placed by where the robot truly was."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lpr_agent.arena.course import PARKING_OFFSET, Course
from lpr_agent.arena.street.plan import CLONED, HIDDEN, MOVED, REPLACED, Change, Parked, Plan
from lpr_agent.arena.street.rounds import RoundCounter
from lpr_agent.vehicles.log.identity import NEW
from lpr_agent.vehicles.log.records import (
    OVERSTAY,
    PLATE_ON_OTHER_VEHICLE,
    VEHICLE_UNDER_OTHER_PLATE,
    Entry,
    Finding,
)
from lpr_agent.vehicles.plates import plate_key
from lpr_agent.vehicles.sighting import EmptyBay

_ABREAST_M = math.hypot(PARKING_OFFSET, 0.3)


@dataclasses.dataclass(frozen=True)
class _Truth:
    round: int
    bay: int
    parked: Parked

    @property
    def shows(self) -> str | None:
        return None if self.parked.hidden else self.parked.plate.text


class PatrolScore:
    def __init__(
        self, course: Course, plan: Plan, poses: Sequence[tuple[float, ...]], entries: Sequence[Entry], limit_s: float
    ) -> None:
        """`poses` are the robot's time, x and y, and `limit_s` the longest stay allowed."""
        self._course, self._plan, self._entries, self._limit_s = course, plan, entries, limit_s
        self._track, counter = np.array(poses)[:, :3], RoundCounter(course)
        self._rounds = [min(counter.update(place), len(plan.rounds) - 1) for place in self._track[:, 1:]]
        self._truths: dict[int, _Truth] = {}
        for entry in entries:
            index, bay = self._abreast(entry.sighting.stamp)
            if bay is not None and (parked := plan.rounds[index].get(bay)):
                self._truths[entry.id] = _Truth(index, bay, parked)
        self._seen = {(t.round, t.bay): entry for entry in entries if (t := self._truths.get(entry.id))}

    def result(self, findings: Sequence[Finding], empty_bays: Sequence[EmptyBay] = ()) -> dict[str, Any]:
        true = [finding for finding in findings if self.is_true(finding)]
        firm, true_firm = ([finding for finding in some if finding.firm] for some in (findings, true))
        changes = [
            {"kind": c.kind, "round": c.round + 1, "bays": list(c.bays)}
            | {"found": self._is_found(c, true), "found_firm": self._is_found(c, true_firm)}
            for c in self._plan.changes
        ]
        offences = [change for change in changes if change["kind"] not in (MOVED, REPLACED)]
        due = {
            truth.parked.vehicle
            for entry in self._entries
            if (truth := self._truths.get(entry.id)) and self._stay(entry) > self._limit_s
        }
        pairs = [(entry.sighting, self._truths[entry.id]) for entry in self._seen.values()]
        return {
            "planted": len(changes),
            "found": sum(change["found"] for change in changes),
            "found_firm": sum(change["found_firm"] for change in changes),
            "false_findings": len(firm) - len(true_firm),
            "needless_doubts": sum(map(self._is_needless, findings)),
            "offences": len(offences),
            "offences_found": sum(change["found"] for change in offences),
            "findings": len(firm),
            "doubts": len(findings) - len(firm),
            "overstays": len(due),
            "overstays_found": len({self._truths[f.entry.id].parked.vehicle for f in true if f.kind == OVERSTAY}),
            "vehicles_passed": sum(map(len, self._plan.rounds)),
            "vehicles_sighted": len(self._seen),
            "stray_sightings": len(self._entries) - len(self._seen),
            **self._empty_bays(empty_bays),
            "right": {
                "bay": sum(seen.bay == str(truth.bay) for seen, truth in pairs),
                "plate": sum(plate_key(seen.plate) == plate_key(truth.shows) for seen, truth in pairs),
                "type": sum(seen.look.type == truth.parked.design.body for seen, truth in pairs),
            },
            "changes": changes,
        }

    def is_true(self, finding: Finding) -> bool:
        now, then = (self._truths.get(entry.id) if entry else None for entry in (finding.entry, finding.earlier))
        if not now or not then:
            return False
        same_vehicle, same_plate = now.parked.vehicle == then.parked.vehicle, now.shows == then.shows
        if finding.kind == OVERSTAY:
            return same_vehicle and self._stay(finding.entry) > self._limit_s
        if finding.kind == VEHICLE_UNDER_OTHER_PLATE:
            return same_vehicle and not same_plate
        return now.parked.tampered and bool(now.shows) and same_plate and not same_vehicle

    def _is_needless(self, finding: Finding) -> bool:
        """A doubt about a vehicle whose plates are in order, unless it is of a true overstay."""
        truth = self._truths.get(finding.entry.id)
        is_guilty = truth and (truth.parked.tampered or (finding.kind == OVERSTAY and self.is_true(finding)))
        return not finding.firm and not is_guilty

    def _abreast(self, stamp: float) -> tuple[int, int | None]:
        """The round, and the bay that the robot was beside."""
        moment = int(np.abs(self._track[:, 0] - stamp).argmin())
        place = self._track[moment, 1:]
        distance, bay = min((math.dist(bay.pose.position, place), bay.number) for bay in self._course.parking)
        return self._rounds[moment], bay if distance < _ABREAST_M else None

    def _empty_bays(self, logged: Sequence[EmptyBay]) -> dict[str, int]:
        vacant = {
            (index, str(bay.number))
            for index, street in enumerate(self._plan.rounds)
            for bay in self._course.parking
            if bay.number not in street
        }
        said = [(self._abreast(empty.stamp)[0], empty.bay) for empty in logged]
        return {
            "empty_bays": len(vacant),
            "empty_bays_found": len(vacant.intersection(said)),
            "false_empty_bays": sum(each not in vacant for each in said),
        }

    def _stay(self, entry: Entry) -> float:
        """How long the vehicle had truly stood there, from the first round in which it was sighted."""
        now, since = self._truths[entry.id], entry.sighting.stamp
        for index in reversed(range(now.round)):
            parked = self._plan.rounds[index].get(now.bay)
            if not parked or parked.vehicle != now.parked.vehicle:
                break
            if earlier := self._seen.get((index, now.bay)):
                since = earlier.sighting.stamp
        return entry.sighting.stamp - since

    def _is_found(self, change: Change, true: Sequence[Finding]) -> bool:
        """A move or a replacement is no offence, so it is found when the log has it right."""
        entries = [entry for bay in change.bays if (entry := self._seen.get((change.round, bay)))]
        if len(entries) < len(change.bays):
            return False
        entry = entries[0]
        if change.kind in (MOVED, REPLACED):
            vehicle = self._truths[entry.id].parked.vehicle
            before = [
                other.vehicle
                for (index, _), other in self._seen.items()
                if index == change.round - 1 and self._truths[other.id].parked.vehicle == vehicle
            ]
            logged_right = entry.basis == NEW if change.kind == REPLACED else entry.vehicle in before
            return logged_right and entry.sighting.bay == str(change.bays[0])
        wanted = {CLONED: {PLATE_ON_OTHER_VEHICLE}, HIDDEN: {VEHICLE_UNDER_OTHER_PLATE}}.get(
            change.kind, {PLATE_ON_OTHER_VEHICLE, VEHICLE_UNDER_OTHER_PLATE}
        )
        return all(any(f.entry.id == each.id and f.kind in wanted for f in true) for each in entries)
