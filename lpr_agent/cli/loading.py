"""Imports the parts that need ROS, Gazebo or an extra only when a command reaches them."""

import importlib
from typing import Any

from lpr_agent.errors import LprError


def load(module: str, purpose: str) -> Any:
    try:
        return importlib.import_module(f"lpr_agent.{module}")
    except ModuleNotFoundError as error:
        raise LprError(f"{purpose} needs the Python module {error.name}, which ./run provides") from None
