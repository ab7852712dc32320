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
from lpr_agent.racing.listener import Listener
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.race import Race
from lpr_agent.racing.setup import prepare_patrol
from lpr_agent.vehicles.log import PatrolLog

_FROM_THE_RACE = ("faults", "time_s", "wall_s", "real_time_factor", "course", "conditions", "realtime")


def _spread(messages: list[dict[str, Any]]) -> dict[str, float] | None:
    times = [message["cpu_ms"] for message in messages]
    figures: dict[str, Callable] = {"p50": np.median, "mean": np.mean, "max": np.max}
    return {name: round(float(figure(times)), 1) for name, figure in figures.items()} if times else None


def run_patrol(
    options: RaceOptions, rounds: int, folder: Path, log: Path, show: Callable[[float, int], None]
) -> dict[str, Any]:
    """`show` gets the time driven and the ROS domain."""
    course, parameters = prepare_patrol(options, rounds, log)
    race = Race(options, course, parameters, folder, PATROLLING, rounds)
    timings, sightings = list[dict[str, Any]](), list[dict[str, Any]]()
    race.guests.append(functools.partial(Listener, {"timing": timings, "vehicles/sightings": sightings}))
    driven = race.run(lambda score: show(score["time_s"], race.domain))
    if driven["ended"] != "rounds driven":
        raise LprError(f"the robot did not finish its rounds ({driven['ended']}): see {folder / 'logs'}")
    plan, limit_s = plan_rounds(course, options.seed, rounds), parameters.values("patrol_log")["rules.stay_limit_s"]
    with PatrolLog(log, create=False) as logged, logged.reading() as store:
        score = PatrolScore(course, plan, race.trace.poses, list(store.entries()), limit_s)
        scored = score.result(list(store.findings()), [empty for empty, _ in store.empty_bays()])
    frames = [timing for timing in timings if timing["node"] == "vehicle_identifier"]
    cpu = {"sighting_cpu_ms": _spread(sightings), "frame_cpu_ms": _spread(frames)}
    return {"seed": options.seed, **scored, **cpu, "rounds": rounds, **{key: driven[key] for key in _FROM_THE_RACE}}
