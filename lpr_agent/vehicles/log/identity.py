"""Which known vehicle a sighting is of, if any."""

import dataclasses

from lpr_agent.vehicles.log.gallery import Gallery
from lpr_agent.vehicles.log.records import Entry
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.matching import MATCH, Comparison, compare
from lpr_agent.vehicles.plates import is_misread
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
    lookalike: Known | None = None  # for a new vehicle: a known one that it might be


def continues(store: Store, seen: Sighting, rules: ParkingRules) -> Entry | None:
    """The last sighting in the bay, if it is recent and its vehicle has not been seen elsewhere since."""
    last = store.last_in(seen.bay)
    if not last or not 0 <= seen.stamp - last.sighting.stamp <= rules.longest_gap_s:
        return None
    newest = store.last_placed(last.vehicle)
    return last if newest and newest.id == last.id else None


def identify(store: Store, gallery: Gallery, seen: Sighting, stay: Entry | None) -> Identity:
    """Hubcaps recur, so wheels name a vehicle only together with its plate, or with the `stay` in its bay."""

    def known(vehicle: int | None) -> Known | None:
        reference = store.reference_of(vehicle) if vehicle else None
        return Known(reference, compare(seen.look, reference.sighting.look)) if reference else None

    wearing = _last_wearing(store, seen)
    owner, wearer = known(store.owner_of(seen.plate)), known(wearing.vehicle if wearing else None)
    if owner and owner.compared.same:
        return Identity(owner, PLATE_AND_WHEELS, True, owner)
    if wearing and wearer and wearer.compared.same:  # no firmer than the sighting that put the plate on it
        return Identity(wearer, PLATE_AND_WHEELS, wearing.firm, owner)
    lookalikes, occupant = gallery.lookalikes(seen.look), known(stay.vehicle if stay else None)
    lookalike = known(lookalikes[0]) if len(lookalikes) == 1 else None
    if occupant and occupant.compared.same and (not owner or owner.doubted):
        firm = bool(occupant.compared.clear) and len(lookalikes) - 1 <= _RARE * len(gallery)
        own = store.plate_of(occupant.vehicle)
        if firm or not (own and seen.plate and seen.plate_sure) or is_misread(own, seen.plate):
            return Identity(occupant, BAY_AND_WHEELS, firm, owner)
        lookalike = occupant  # a plate of its own outweighs a doubtful match
    for candidate in (owner, wearer):
        if candidate and not candidate.compared.different:
            return Identity(candidate, PLATE, candidate is owner and seen.plate_sure and not candidate.doubted, owner)
    return Identity(None, NEW, True, owner, lookalike)


def _last_wearing(store: Store, seen: Sighting) -> Entry | None:
    """Unless that vehicle has shown its own plate since, which suggests that the two were never one."""
    wearing = store.last_wearing(seen.plate)
    own = store.last_with_own_plate(wearing.vehicle) if wearing else None
    return None if wearing and own and own.id > wearing.id else wearing
