"""What makes a finding firm: a vehicle that has not left its bay wears the plate of another that is known.

Less has an innocent story. A plate that is new to the log may be on another car of the same model, and a car that is
new to it may be misread in the same way at every pass. Neighbours hide plates or lend theirs to a frame, plates pass to
new cars, lettering is read for a plate, and cars leave between two passes.
"""

import dataclasses

from lpr_agent.vehicles.log.identity import PLATE_AND_WHEELS
from lpr_agent.vehicles.log.records import Entry
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.matching import compare
from lpr_agent.vehicles.plates import MOST_SLIPS, are_unrelated, is_misread, plate_key

_SHORTEST_WHOLE = 6  # characters; a shorter text may be a piece that many plates share
_OWNER_SEEN_WITHIN_S = 86_400.0  # or the plate may have passed to another car since
_ONE_PASS_S = 15.0  # a vehicle that is lost from view and found again so soon has not been passed twice


@dataclasses.dataclass(frozen=True)
class TakenPlate:
    entry: Entry
    own: Entry  # the same vehicle, earlier in the stay and under its own plate
    owner: Entry  # the plate, on the vehicle that it belongs to


def proven(store: Store, entry: Entry) -> list[TakenPlate]:
    """One pass may be a bad one. It takes a second, or the plate's owner wearing this vehicle's in exchange."""
    if not (taken := _taken_plate(store, entry)):
        return []
    theirs = _taken_plate(store, store.last_placed(taken.owner.vehicle))
    if theirs and theirs.owner.vehicle == entry.vehicle:
        return [theirs, taken]
    again = _taken_plate(store, store.earlier_in_stay(entry, entry.sighting.stamp - _ONE_PASS_S))
    is_owner_seen_twice = taken.owner.basis == PLATE_AND_WHEELS
    is_other_text = are_unrelated(taken.own.sighting.plate, entry.sighting.plate)
    is_unbroken = again and again.entry.id > taken.own.id
    return [taken] if is_unbroken and is_owner_seen_twice and is_other_text else []


def _taken_plate(store: Store, entry: Entry | None) -> TakenPlate | None:
    owning = entry and store.owner_of(entry.sighting.plate)
    if not entry or not owning or owning == entry.vehicle:
        return None
    seen = entry.sighting
    own, owner = store.last_with_own_plate(entry.vehicle, entry.id), store.last_with_own_plate(owning)
    if not own or not owner or not seen.bay or (own.sighting.bay, own.arrived) != (seen.bay, entry.arrived):
        return None
    if abs(seen.stamp - owner.sighting.stamp) > _OWNER_SEEN_WITHIN_S:
        return None
    if any(store.was_passed_beside(each, owning, _ONE_PASS_S) for each in (own, entry)):
        return None
    itself = compare(seen.look, own.sighting.look)
    is_seen_well = itself.same and itself.clear and compare(seen.look, owner.sighting.look).different
    is_read_well = all(each.sighting.plate_sure for each in (entry, own, owner))
    if not is_seen_well or not is_read_well or is_misread(own.sighting.plate, seen.plate):
        return None
    return TakenPlate(entry, own, owner) if _is_unmistakable(store, seen.plate or "") else None


def _is_unmistakable(store: Store, plate: str) -> bool:
    """Whether it is a whole plate, not a word or a phone number, and could be a misreading of nothing ever read."""
    key = plate_key(plate) or ""
    if len(key) < _SHORTEST_WHOLE or plate.isalpha() or plate.isdigit():
        return False
    parts = MOST_SLIPS + 1  # so one of them has no slip in it
    pieces = [key[len(key) * part // parts : len(key) * (part + 1) // parts] for part in range(parts)]
    others = (other for other in store.plates_holding(pieces) if other != key and len(other) >= _SHORTEST_WHOLE)
    return not any(is_misread(key, other) for other in others)
