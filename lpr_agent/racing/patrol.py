"""Runs one patrol of a street in Gazebo, and scores its log."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from lpr_agent.arena.street.plan import plan_rounds
from lpr_agent.arena.street.scoring import PatrolScore
from lpr_agent.errors import LprError
from lpr_agent.graph import PATROLLING
from lpr_agent.nodes.base import SettingsNode
from lpr_agent.nodes.messages import subscribe_to_json
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.race import Race
from lpr_agent.racing.setup import prepare_patrol
from lpr_agent.settings import Settings
from lpr_agent.vehicles.log import PatrolLog

_FROM_THE_RACE = ("faults", "time_s", "wall_s", "real_time_factor", "course", "conditions", "realtime")


class _Stopwatch(SettingsNode[Settings]):
    """Collects the identifier's CPU times."""

    def __init__(self, frames: list[float], sightings: list[float], **options: Any) -> None:
        super().__init__("stopwatch", Settings(), **options)

        def on_timing(timing: dict[str, Any]) -> None:
            if timing["node"] == "vehicle_identifier":
                frames.append(timing["cpu_ms"])

        subscribe_to_json(self, "timing", on_timing, 100)
        subscribe_to_json(self, "vehicles/sightings", lambda seen: sightings.append(seen["cpu_ms"]), 100)


def _spread(times: list[float]) -> dict[str, float] | None:
    figures: dict[str, Callable] = {"p50": np.median, "mean": np.mean, "max": np.max}
    return {name: round(float(figure(times)), 1) for name, figure in figures.items()} if times else None


def run_patrol(
    options: RaceOptions, rounds: int, folder: Path, log: Path, show: Callable[[float, int], None]
) -> dict[str, Any]:
    """`show` gets the time driven and the ROS domain."""
    course, parameters = prepare_patrol(options, rounds, log)
    race = Race(options, course, parameters, folder, PATROLLING, rounds)
    frames, sightings = list[float](), list[float]()
    race.guests.append(functools.partial(_Stopwatch, frames, sightings))
    driven = race.run(lambda score: show(score["time_s"], race.domain))
    if driven["ended"] != "rounds driven":
        raise LprError(f"the robot did not finish its rounds ({driven['ended']}): see {folder / 'logs'}")
    plan, limit_s = plan_rounds(course, options.seed, rounds), parameters.values("patrol_log")["rules.stay_limit_s"]
    with PatrolLog(log, create=False) as logged, logged.reading() as store:
        score = PatrolScore(course, plan, race.trace.poses, list(store.entries()), limit_s)
        scored = score.result(list(store.findings()))
    cpu = {"sighting_cpu_ms": _spread(sightings), "frame_cpu_ms": _spread(frames)}
    return {"seed": options.seed, **scored, **cpu, "rounds": rounds, **{key: driven[key] for key in _FROM_THE_RACE}}
