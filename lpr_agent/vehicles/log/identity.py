"""Which known vehicle a sighting is of, if any."""

import dataclasses
import itertools
from collections.abc import Iterator

from lpr_agent.vehicles.log.gallery import Gallery
from lpr_agent.vehicles.log.records import Entry
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.matching import MATCH, Comparison, compare
from lpr_agent.vehicles.plates import is_misread
from lpr_agent.vehicles.settings import ParkingRules
from lpr_agent.vehicles.sighting import Sighting

NEW, PLATE, PLATE_AND_WHEELS, BAY_AND_WHEELS = "new", "plate", "plate and wheels", "bay and wheels"
_MOST_WEARERS = 8  # of one plate that are tried, the latest first


@dataclasses.dataclass(frozen=True)
class Known:
    """A known vehicle, set against the sighting."""

    reference: Entry
    compared: Comparison

    @property
    def vehicle(self) -> int:
        return self.reference.vehicle

    @property
    def doubted(self) -> bool:
        return bool(self.compared.ruled_out or self.compared.score <= MATCH)


@dataclasses.dataclass(frozen=True)
class Identity:
    known: Known | None  # None for a vehicle that is new to the log
    basis: str
    firm: bool
    owner: Known | None  # the vehicle that the plate was first logged on
    lookalike: Known | None = None  # for a new vehicle: a known one that it might be


def continues(store: Store, seen: Sighting, rules: ParkingRules) -> Entry | None:
    """The last sighting in the bay, if it is recent and nothing since shows that its vehicle left."""
    last = store.last_in(seen.bay)
    if not last or not 0 <= seen.stamp - last.sighting.stamp <= rules.longest_gap_s:
        return None
    between = last.sighting.stamp, seen.stamp
    if store.was_empty(seen.bay, *between) or store.clock_skipped(*between):
        return None
    newest = store.last_placed(last.vehicle)
    return last if newest and newest.id == last.id else None


def identify(store: Store, gallery: Gallery, seen: Sighting, stay: Entry | None) -> Identity:
    """Hubcaps recur, so wheels name a vehicle only together with its plate, or with the `stay` in its bay."""

    def known(vehicle: int | None) -> Known | None:
        reference = store.reference_of(vehicle) if vehicle else None
        return Known(reference, compare(seen.look, reference.sighting.look)) if reference else None

    owner = known(store.owner_of(seen.plate))
    if owner and owner.compared.same:
        return Identity(owner, PLATE_AND_WHEELS, True, owner)
    wearers = [wearer for vehicle in _wearers(store, seen, owner) if (wearer := known(vehicle))]
    if wearer := next((wearer for wearer in wearers if wearer.compared.same), None):
        return Identity(wearer, PLATE_AND_WHEELS, False, owner)
    # Until a plate is read surely, it is taken to belong to the vehicle that seemed to show it.
    first = owner or next((wearer for wearer in wearers if not store.plate_of(wearer.vehicle)), None)
    occupant = known(stay.vehicle if stay else None)
    if occupant and occupant.compared.same and _is_occupant(store, occupant, seen, first):
        return Identity(occupant, BAY_AND_WHEELS, False, first)
    for candidate in (owner, *wearers):
        if candidate and not candidate.compared.unlike:
            return Identity(candidate, PLATE, candidate is owner and seen.plate_sure and not candidate.doubted, first)
    if occupant and occupant.compared.same:
        return Identity(None, NEW, True, first, occupant)
    lookalikes = [] if first else gallery.lookalikes(seen.look)
    return Identity(None, NEW, True, first, known(lookalikes[0]) if len(lookalikes) == 1 else None)


def _is_occupant(store: Store, occupant: Known, seen: Sighting, owner: Known | None) -> bool:
    """For one that looks like the bay's last vehicle. With a plate of its own, it is another of the same model."""
    if owner and not owner.doubted:
        return False
    had = store.plate_of(occupant.vehicle) or store.last_sure_plate(occupant.vehicle)
    if not (had and seen.plate and seen.plate_sure) or is_misread(had, seen.plate):
        return True
    return bool(owner and owner.compared.unlike)


def _wearers(store: Store, seen: Sighting, owner: Known | None) -> Iterator[int]:
    """The vehicles that have shown the plate without owning it, and may be doing so again."""
    for wearing in itertools.islice(store.last_wearing(seen.plate), _MOST_WEARERS):
        own, last_own = store.plate_of(wearing.vehicle), store.last_with_own_plate(wearing.vehicle)
        if last_own and last_own.id >= wearing.id:  # it has shown its own since, so the two were perhaps never one
            continue
        if owner or not own or is_misread(own, seen.plate):
            yield wearing.vehicle
