"""Times the patrol's log when it is full. Each stored sighting is of another vehicle, which is the worst case."""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from lpr_agent.vehicles import Look, Sighting, shapes
from lpr_agent.vehicles.log import PatrolLog
from lpr_agent.vehicles.log.database import Database
from lpr_agent.vehicles.log.identity import NEW
from lpr_agent.vehicles.log.store import Store

_HUBCAPS, _PAINTS, _TYPES, _BAYS = 50, 12, 8, 500
_TRIALS = 100


def _sightings(count: int) -> Iterator[Sighting]:
    """Hubcaps, paints and types recur, so every look has many look-alikes."""
    rng = np.random.default_rng(0)
    hubcaps, paints = rng.normal(size=(_HUBCAPS, shapes.SIGNATURE)), rng.normal(size=(_PAINTS, 3)).astype(np.float32)
    for index in range(count):
        wheels = (rng.choice(hubcaps) + rng.normal(0, 0.2, (2, shapes.SIGNATURE))).astype(np.float32)
        wheels /= np.linalg.norm(wheels, axis=1, keepdims=True)
        look = Look(str(rng.integers(_TYPES)), wheels, rng.choice(paints), "timing", True, True)
        yield Sighting(str(index), float(index), look, str(index % _BAYS), f"AB{index:07}", True)


def time_log(stored: int, folder: Path) -> dict[str, float]:
    """Wall times. The sightings that are looked up have unknown plates, so each is compared with every vehicle."""
    path, sightings = folder / "patrol.sqlite", _sightings(stored + _TRIALS + 1)
    with contextlib.closing(Database(path, create=True)) as database, database.adding() as connection:
        store = Store(connection)
        for _, seen in zip(range(stored), sightings, strict=False):
            store.register_plate(vehicle := store.add_vehicle(), seen.plate or "")
            store.add_sighting(seen, vehicle, NEW, True, seen.stamp, time.time(), True)
    first, *rest = sightings
    with PatrolLog(path) as log:
        loading = _milliseconds(log.look_up, first)
        looking, adding = ([_milliseconds(job, seen) for seen in rest] for job in (log.look_up, log.add))
    return {
        "log_loading_ms": round(loading),
        "look_up_p50_ms": round(float(np.median(looking)), 1),
        "look_up_max_ms": round(max(looking), 1),
        "logging_p50_ms": round(float(np.median(adding)), 1),
    }


def _milliseconds(job: Callable[[Sighting], object], sighting: Sighting) -> float:
    began = time.perf_counter()
    job(sighting)
    return 1000 * (time.perf_counter() - began)
