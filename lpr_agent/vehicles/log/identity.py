"""Which known vehicle a sighting is of, if any."""

import dataclasses

from lpr_agent.vehicles.log.gallery import Gallery
from lpr_agent.vehicles.log.records import Entry
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.matching import MATCH, Comparison, compare
from lpr_agent.vehicles.settings import ParkingRules
from lpr_agent.vehicles.sighting import Sighting

NEW, PLATE, PLATE_AND_WHEELS, BAY_AND_WHEELS = "new", "plate", "plate and wheels", "bay and wheels"
_RARE = 0.05  # the greatest share of known vehicles that may have a look, for that look to single one out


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
    lookalike: Known | None = None  # for a new vehicle: one that it might be, but that stood elsewhere


def continues(store: Store, seen: Sighting, rules: ParkingRules) -> Entry | None:
    """The last sighting in the bay, if it is recent and its vehicle has not been seen elsewhere since."""
    last = store.last_in(seen.bay)
    if not last or not 0 <= seen.stamp - last.sighting.stamp <= rules.longest_gap_s:
        return None
    newest = store.last_of(last.vehicle)
    return last if newest and newest.id == last.id else None


def identify(store: Store, gallery: Gallery, seen: Sighting, rules: ParkingRules) -> Identity:
    """Hubcaps recur, so wheels name a vehicle only together with its plate or its bay."""

    def known(vehicle: int | None) -> Known | None:
        reference = store.reference_of(vehicle) if vehicle else None
        return Known(reference, compare(seen.look, reference.sighting.look)) if reference else None

    wearing, stay = store.last_wearing(seen.plate), continues(store, seen, rules)
    owner, wearer = known(store.owner_of(seen.plate)), known(wearing.vehicle if wearing else None)
    for candidate in (owner, wearer):
        if candidate and candidate.compared.same:
            return Identity(candidate, PLATE_AND_WHEELS, True, owner)
    lookalikes, occupant = gallery.lookalikes(seen.look), known(stay.vehicle if stay else None)
    if occupant and occupant.compared.same and (not owner or owner.doubted):
        is_rare = len(lookalikes) - 1 <= _RARE * len(gallery)
        return Identity(occupant, BAY_AND_WHEELS, is_rare and bool(occupant.compared.clear), owner)
    for candidate in (owner, wearer):
        if candidate and not candidate.compared.different:
            return Identity(candidate, PLATE, seen.plate_sure and not candidate.doubted, owner)
    return Identity(None, NEW, False, owner, known(lookalikes[0]) if len(lookalikes) == 1 else None)
