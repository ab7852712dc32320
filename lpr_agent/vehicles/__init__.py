"""Tells vehicles apart. Images are RGB uint8."""

from lpr_agent.vehicles.framing import main_plate
from lpr_agent.vehicles.type_file import load_model
from lpr_agent.vehicles.type_model import TypeModel, VehicleType

__all__ = ["TypeModel", "VehicleType", "load_model", "main_plate"]
