"""What many races add up to."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

_Z_95 = 1.959964


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% confidence interval of a rate."""
    middle = (successes + _Z_95**2 / 2) / (trials + _Z_95**2)
    half = _Z_95 * math.sqrt(successes * (trials - successes) / trials + _Z_95**2 / 4) / (trials + _Z_95**2)
    return max(0.0, middle - half), min(1.0, middle + half)


def summarise(results: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """One summary for each agent, best first: by mean score, then by median time. A race that failed scores nothing."""
    agents = dict.fromkeys(result["agent"] for result in results)
    summaries = [_summary(agent, [result for result in results if result["agent"] == agent]) for agent in agents]
    return sorted(summaries, key=lambda summary: (-summary["mean_score"], summary["time_s"].get("median", math.inf)))


def _summary(agent: str, results: list[dict[str, Any]]) -> dict[str, Any]:
    ran = [result for result in results if "error" not in result]
    clean = sum(result["clean"] for result in ran)
    spread = {"min": 0, "p25": 25, "median": 50, "p75": 75, "max": 100}
    times = [result["time_s"] for result in ran if result["time_s"]]  # one that never started has no time
    return {
        "agent": agent,
        "races": len(results),
        "clean": clean,
        "clean_interval": [round(bound, 3) for bound in wilson_interval(clean, len(results))],
        "mean_score": round(sum(result["score"] for result in ran) / len(results), 2),
        "time_s": {name: round(float(np.percentile(times, share)), 2) for name, share in spread.items() if times},
        "real_time_factor": min((result["real_time_factor"] for result in ran), default=None),
        "faults": dict(Counter(fault["kind"] for result in ran for fault in result["faults"])),
        "bad_seeds": sorted(result["seed"] for result in results if not result.get("clean")),
    }
