"""The three findings. Each is firm only where no likely slip of a reader or a matcher would explain it."""

from collections.abc import Iterator

from lpr_agent.vehicles.log.identity import BAY_AND_WHEELS, Identity, Known
from lpr_agent.vehicles.log.records import (
    OVERSTAY,
    PLATE_ON_OTHER_VEHICLE,
    VEHICLE_UNDER_OTHER_PLATE,
    Entry,
    Finding,
)
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.plates import is_misread, plate_key
from lpr_agent.vehicles.settings import ParkingRules

_UNSURE_READ = " The plate was not read surely."
_MISREAD = " Two plates are so alike that it may be a misread."


def findings_of(store: Store, entry: Entry, identity: Identity, rules: ParkingRules) -> Iterator[Finding]:
    """Each is raised once in a stay, and a vehicle's new plate only once in all."""
    stay, plate = {"arrived": entry.arrived}, {"plate_key": plate_key(entry.sighting.plate)}
    for finding, once_for in (
        (_other_vehicle(store, entry, identity), {**stay, **plate}),
        (_other_plate(store, entry, identity), plate if entry.sighting.plate else {**stay, **plate}),
        (_overstay(store, entry, rules), stay),
    ):
        if finding and not store.was_raised(finding, **once_for):
            yield finding


def _duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 5:
        return f"{seconds:.0f} s"
    return f"{minutes} min" if minutes < 120 else f"{minutes // 60} h {minutes % 60} min"


def _other_vehicle(store: Store, entry: Entry, identity: Identity) -> Finding | None:
    owner, seen = identity.owner, entry.sighting
    if not owner or not owner.doubted:
        return None
    # A weak mismatch is enough if this is plainly the other vehicle that already stood in the bay.
    shown = bool(owner.compared.different) or (identity.basis == BAY_AND_WHEELS and identity.firm)
    reason = f"Plate {seen.plate} was first logged on a vehicle that looks different: {owner.compared.reasons()}."
    own = store.plate_of(entry.vehicle) if entry.vehicle != owner.vehicle else None
    spellings = {(text or "").replace("O", "0") for text in (seen.plate, store.plate_of(owner.vehicle))}
    if not seen.plate_sure:
        doubt = _UNSURE_READ
    elif is_misread(own, seen.plate) or len(spellings) > 1:
        doubt = _MISREAD
    else:
        doubt = "" if shown else " That may be only a poor view."
    return Finding(PLATE_ON_OTHER_VEHICLE, not doubt, reason + doubt, entry, _under_own_plate(store, owner, entry))


def _other_plate(store: Store, entry: Entry, identity: Identity) -> Finding | None:
    known, seen = identity.known or identity.lookalike, entry.sighting
    own = known and store.plate_of(known.vehicle)
    if not known or not own or plate_key(own) == plate_key(seen.plate):
        return None
    shows = f"shows plate {seen.plate}" if seen.plate else "shows no readable plate"
    reason = f"A vehicle that looks like the one with plate {own} {shows}: {known.compared.reasons()}."
    if identity.lookalike:
        doubt = " Nothing else shows that it is the same one, and hubcaps recur."
    elif is_misread(own, seen.plate):
        doubt = _MISREAD
    elif not seen.plate_sure:
        doubt = _UNSURE_READ if seen.plate else " Its ends were not both seen well."
    else:
        doubt = "" if identity.firm else " The wheels were unclear, or other vehicles look the same."
    return Finding(VEHICLE_UNDER_OTHER_PLATE, not doubt, reason + doubt, entry, _under_own_plate(store, known, entry))


def _under_own_plate(store: Store, known: Known, now: Entry) -> Entry:
    return store.last_with_own_plate(known.vehicle, now.id) or known.reference


def _overstay(store: Store, entry: Entry, rules: ParkingRules) -> Finding | None:
    stay = entry.sighting.stamp - entry.arrived
    if stay <= rules.stay_limit_s:
        return None
    reason = (
        f"Seen in bay {entry.sighting.bay} for {_duration(stay)}, where the limit is {_duration(rules.stay_limit_s)}."
    )
    firm = store.is_firm_stay(entry)
    doubt = "" if firm else " It may not have been the same vehicle throughout."
    return Finding(OVERSTAY, firm, reason + doubt, entry, store.first_of_stay(entry))
