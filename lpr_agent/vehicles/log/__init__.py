"""The patrol's log: sightings in SQLite, the vehicles that they are of, and the findings that they raise."""

from lpr_agent.vehicles.log.patrol_log import PatrolLog
from lpr_agent.vehicles.log.records import Entry, Finding

__all__ = ["Entry", "Finding", "PatrolLog"]
