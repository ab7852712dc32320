"""The three findings. Each is a doubt, worded with its innocent story, unless `proof` leaves none."""

import re
from collections.abc import Callable, Iterator

from lpr_agent.vehicles.log.identity import Identity, Known
from lpr_agent.vehicles.log.proof import TakenPlate, proven
from lpr_agent.vehicles.log.records import (
    OVERSTAY,
    PLATE_ON_OTHER_VEHICLE,
    VEHICLE_UNDER_OTHER_PLATE,
    Entry,
    Finding,
)
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.matching import Comparison, compare
from lpr_agent.vehicles.plates import is_misread, plate_key
from lpr_agent.vehicles.settings import ParkingRules
from lpr_agent.vehicles.sighting import Sighting

_UNSURE_READ = " The plate was not read surely."
_MISREAD = " Two plates are so alike that it may be a misread."
_OWN_PLATE = re.compile(r"(?<=the one with )plate (.*?)(?= shows (?:no readable )?plate)", re.DOTALL)


def findings_of(store: Store, entry: Entry, identity: Identity, rules: ParkingRules) -> Iterator[Finding]:
    """Each must be stored before the next is asked for. A firm one may be about an earlier sighting."""
    firm = [finding for taken in proven(store, entry) for finding in _accusations(taken)]
    doubts = _other_vehicle(store, entry, identity), _other_plate(store, entry, identity, rules)
    for finding in (*firm, *doubts, _overstay(store, entry, rules)):
        if finding and not _was_raised(store, finding):
            yield finding


def without_erased_plate(reason: str, is_kept: Callable[[str], bool]) -> str:
    """A reason names no plate but its own sighting's, and the one that the vehicle had before."""
    return _OWN_PLATE.sub(lambda match: match[0] if is_kept(match[1]) else "an erased plate", reason, count=1)


def _was_raised(store: Store, finding: Finding) -> bool:
    """In this stay or, as with winter wheels, for the same plate and look at any time."""
    entry, seen = finding.entry, finding.entry.sighting
    if finding.kind == OVERSTAY:
        return any(store.raised_on(finding, arrived=entry.arrived))
    return any(
        other.arrived == entry.arrived or (seen.plate and _looks_as_then(finding, other))
        for other in store.raised_on(finding, plate_key=plate_key(seen.plate))
    )


def _looks_as_then(finding: Finding, then: Entry) -> bool:
    return finding.kind == VEHICLE_UNDER_OTHER_PLATE or bool(
        compare(finding.entry.sighting.look, then.sighting.look).matches
    )


def _plate_on_other(seen: Sighting, compared: Comparison) -> str:
    return f"Plate {seen.plate} was first logged on a vehicle that looks different: {compared.reasons()}."


def _under_other_plate(seen: Sighting, own: str | None, compared: Comparison) -> str:
    shows = f"shows plate {seen.plate}" if seen.plate else "shows no readable plate"
    return f"A vehicle that looks like the one with plate {own} {shows}: {compared.reasons()}."


def _accusations(taken: TakenPlate) -> Iterator[Finding]:
    entry, seen, own, owner = taken.entry, taken.entry.sighting, taken.own.sighting, taken.owner.sighting
    yield Finding(
        PLATE_ON_OTHER_VEHICLE, True, _plate_on_other(seen, compare(seen.look, owner.look)), entry, taken.owner
    )
    reason = _under_other_plate(seen, own.plate, compare(seen.look, own.look))
    yield Finding(VEHICLE_UNDER_OTHER_PLATE, True, reason, entry, taken.own)


def _other_vehicle(store: Store, entry: Entry, identity: Identity) -> Finding | None:
    owner, seen = identity.owner, entry.sighting
    if not owner or not owner.doubted:
        return None
    if not seen.plate_sure:
        story = _UNSURE_READ
    elif entry.vehicle != owner.vehicle and is_misread(store.plate_of(entry.vehicle), seen.plate):
        story = _MISREAD
    elif owner.compared.different:
        story = " One of the two may have been misread, or read in part."
    else:
        story = " It may be the same one, with its wheels steered or changed, or in other light."
    reason = _plate_on_other(seen, owner.compared) + story
    return Finding(PLATE_ON_OTHER_VEHICLE, False, reason, entry, _under_own_plate(store, owner, entry))


def _other_plate(store: Store, entry: Entry, identity: Identity, rules: ParkingRules) -> Finding | None:
    known, seen = identity.known or identity.lookalike, entry.sighting
    own = known and store.plate_of(known.vehicle)
    if not known or not own or plate_key(own) == plate_key(seen.plate):
        return None
    if identity.lookalike and _stands_elsewhere(store, known, entry, rules):
        return None
    if not seen.plate:
        story = " Something may have stood before it." if seen.plate_sure else " Its ends were not both seen well."
    elif is_misread(own, seen.plate):
        if not seen.plate_sure:  # a poor read of its own plate leaves nothing to review
            return None
        story = _MISREAD
    else:
        story = " It may be another of the same model." if seen.plate_sure else _UNSURE_READ
    reason = _under_other_plate(seen, own, known.compared) + story
    return Finding(VEHICLE_UNDER_OTHER_PLATE, False, reason, entry, _under_own_plate(store, known, entry))


def _stands_elsewhere(store: Store, known: Known, now: Entry, rules: ParkingRules) -> bool:
    """Whether it was in another bay in this very round, so that this is a second vehicle."""
    there, round_began = store.last_placed(known.vehicle), store.last_passed(now)
    if not there or round_began is None:
        return False
    return max(round_began, now.sighting.stamp - rules.longest_gap_s) < there.sighting.stamp <= now.sighting.stamp


def _under_own_plate(store: Store, known: Known, now: Entry) -> Entry:
    return store.last_with_own_plate(known.vehicle, now.id) or known.reference


def _overstay(store: Store, entry: Entry, rules: ParkingRules) -> Finding | None:
    stay = entry.sighting.stamp - entry.arrived
    if stay <= rules.stay_limit_s:
        return None
    reason = (
        f"Seen in bay {entry.sighting.bay} for {_duration(stay)}, where the limit is {_duration(rules.stay_limit_s)}."
        " It may have left and returned between two passes."
    )
    doubt = "" if store.is_firm_stay(entry) else " It may not have been the same vehicle throughout."
    return Finding(OVERSTAY, False, reason + doubt, entry, store.first_of_stay(entry))


def _duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 5:
        return f"{seconds:.0f} s"
    return f"{minutes} min" if minutes < 120 else f"{minutes // 60} h {minutes % 60} min"
