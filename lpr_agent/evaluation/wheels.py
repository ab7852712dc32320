"""Measures wheel finding and wheel matching on a labelled folder, each beside the baseline's."""

import dataclasses
import itertools
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lpr_agent.detection import geometry
from lpr_agent.errors import LprError
from lpr_agent.images import load_named_image
from lpr_agent.vehicles import Inspector, Look, compare
from lpr_agent.vehicles.labels import SideView
from lpr_agent.vehicles.matching import MATCH
from lpr_agent.vehicles.wheels import is_right, most_confident, select

METHODS = ("selected", "baseline")


@dataclasses.dataclass(frozen=True)
class Outcome:
    view: SideView
    right: dict[str, bool]  # by method
    looks: dict[str, Look]
    vehicle_found: bool
    cpu_ms: float


def examine(views: Sequence[SideView], inspector: Inspector, given_boxes: bool) -> Iterator[Outcome]:
    """The baseline's wheels get the same closer look, so the two methods differ only in which boxes they take."""
    for view in views:
        if view.box is None or len(view.wheels) != 2:
            raise LprError(
                f"{view.path} needs two wheels and the vehicle's box, in parts_x1,parts_y1,parts_x2,parts_y2"
            )
        image, truth = load_named_image(view.path), view.box
        began = time.process_time()
        found = max(inspector.vehicles(image), key=lambda box: geometry.iou(box, truth), default=None)
        box = truth if given_boxes else found or geometry.whole(image)
        candidates = inspector.detector.wheels(image, box)
        pairs = {"selected": inspector.placed(image, select(candidates, box, inspector.rules))}
        looks = {"selected": inspector.describe(image, box, pairs["selected"]).look}
        cpu_ms = 1000 * (time.process_time() - began)
        pairs["baseline"] = inspector.placed(image, most_confident(candidates))
        looks["baseline"] = inspector.describe(image, box, pairs["baseline"]).look
        right = {method: is_right(pair, view.wheels, truth) for method, pair in pairs.items()}
        yield Outcome(view, right, looks, bool(found and geometry.iou(found, truth) >= 0.5), cpu_ms)


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    vehicles: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        vehicles[outcome.view.vehicle].append(outcome)
    same, different = _balanced_pairs(list(vehicles.values()))
    summary = {
        "images": len(outcomes),
        "vehicles": len(vehicles),
        "pairs": len(same) + len(different),
        "vehicle_found": statistics.fmean(outcome.vehicle_found for outcome in outcomes),
        "median_cpu_ms": round(statistics.median(outcome.cpu_ms for outcome in outcomes), 1),
        "misses": [str(outcome.view.path) for outcome in outcomes if not outcome.right["selected"]],
    }
    return summary | {
        method: {
            "images_right": statistics.fmean(outcome.right[method] for outcome in outcomes),
            "vehicles_right": statistics.fmean(any(o.right[method] for o in views) for views in vehicles.values()),
            **(_matching(same, different, method) if same else {}),
        }
        for method in METHODS
    }


Pairs = list[tuple[Outcome, Outcome]]


def _balanced_pairs(vehicles: list[list[Outcome]]) -> tuple[Pairs, Pairs]:
    """Each view with its vehicle's next, and with some view of another vehicle."""
    draw, same, different = random.Random(0), list[tuple[Outcome, Outcome]](), list[tuple[Outcome, Outcome]]()
    for index, views in enumerate(vehicles if len(vehicles) > 1 else []):
        for first, second in itertools.pairwise(views):
            other = vehicles[(index + draw.randrange(1, len(vehicles))) % len(vehicles)]
            same.append((first, second))
            different.append((first, draw.choice(other)))
    return same, different


def _matching(same: Pairs, different: Pairs, method: str) -> dict[str, float]:
    """By the wheels alone. A pair without wheels is taken for two vehicles."""
    accepted, mistaken = (
        statistics.fmean(bool(compare(a.looks[method], b.looks[method]).score > MATCH) for a, b in pairs)
        for pairs in (same, different)
    )
    return {"pairs_right": (accepted + 1 - mistaken) / 2, "same_accepted": accepted, "different_rejected": 1 - mistaken}
