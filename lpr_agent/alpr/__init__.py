"""Finds and reads real number plates, in photos and in video. Needs no ROS, Gazebo or TensorFlow."""

from lpr_agent.alpr.pipeline import Alpr, Plate
from lpr_agent.alpr.settings import AlprSettings, TrackingSettings
from lpr_agent.alpr.tracking import Passage, PlateTracker

__all__ = ["Alpr", "AlprSettings", "Passage", "Plate", "PlateTracker", "TrackingSettings"]
