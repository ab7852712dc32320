"""Tells vehicles apart. Images are RGB uint8."""

from lpr_agent.vehicles.empty_bays import EmptyBays
from lpr_agent.vehicles.framing import main_plate
from lpr_agent.vehicles.inspection import Inspection, Inspector
from lpr_agent.vehicles.matching import Comparison, Look, compare
from lpr_agent.vehicles.passing import PassingVehicles
from lpr_agent.vehicles.settings import InspectionSettings, ParkingRules, PassingSettings
from lpr_agent.vehicles.sighting import EmptyBay, Sighting
from lpr_agent.vehicles.type_file import load_model
from lpr_agent.vehicles.type_model import TypeModel, VehicleType

__all__ = [
    "Comparison",
    "EmptyBay",
    "EmptyBays",
    "Inspection",
    "InspectionSettings",
    "Inspector",
    "Look",
    "ParkingRules",
    "PassingSettings",
    "PassingVehicles",
    "Sighting",
    "TypeModel",
    "VehicleType",
    "compare",
    "load_model",
    "main_plate",
]
