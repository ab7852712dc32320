"""What the log holds."""

import dataclasses
from typing import Any

from lpr_agent.vehicles.sighting import Sighting

OVERSTAY = "overstay"
PLATE_ON_OTHER_VEHICLE = "plate_on_other_vehicle"
VEHICLE_UNDER_OTHER_PLATE = "vehicle_under_other_plate"
TITLES = {
    OVERSTAY: "Overstay",
    PLATE_ON_OTHER_VEHICLE: "Known plate on a different vehicle",
    VEHICLE_UNDER_OTHER_PLATE: "Known vehicle under a different or unreadable plate",
}


@dataclasses.dataclass(frozen=True)
class Entry:
    """A sighting as it was logged, without its pictures."""

    id: int
    sighting: Sighting
    vehicle: int
    basis: str  # what showed which vehicle it is
    firm: bool  # whether that is beyond doubt
    arrived: float  # the stamp of the first sighting of this stay in the bay
    logged: float  # by the system's clock

    def record(self) -> dict[str, Any]:
        seen = self.sighting
        return {
            "id": self.id,
            "stamp": seen.stamp,
            "bay": seen.bay,
            "plate": seen.plate,
            "plate_sure": seen.plate_sure,
            "type": seen.look.type,
            "colour": seen.colour,
            "vehicle": self.vehicle,
            "basis": self.basis,
            "arrived": self.arrived,
        }


@dataclasses.dataclass(frozen=True)
class Finding:
    kind: str
    firm: bool  # one that is not firm is a doubt: it is raised for review, and accuses no one
    reason: str
    entry: Entry
    earlier: Entry | None  # the sighting that it is set against; None once that has been dropped

    @property
    def title(self) -> str:
        return TITLES[self.kind] if self.firm else f"For review: {TITLES[self.kind].lower()}?"

    def record(self) -> dict[str, Any]:
        sightings = {"sighting": self.entry.record(), "earlier": self.earlier and self.earlier.record()}
        return {"kind": self.kind, "firm": self.firm, "reason": self.reason, **sightings}
