"""Patrols for a long time with each node in its own process, and follows their memory on /diagnostics."""

import functools
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray

from lpr_agent.nodes.base import SettingsNode
from lpr_agent.racing.options import RaceOptions
from lpr_agent.racing.race import Race
from lpr_agent.racing.setup import prepare, prepare_robot
from lpr_agent.settings import Settings


class _MemoryLog(SettingsNode[Settings]):
    def __init__(self, memory: dict[str, list[float]], **options: Any) -> None:
        super().__init__("memory_log", Settings(), **options)
        self._memory = memory
        self.create_subscription(DiagnosticArray, "/diagnostics", self._add, 50)

    def _add(self, diagnostics: DiagnosticArray) -> None:
        for status in diagnostics.status:
            self._memory[status.name] += [float(pair.value) for pair in status.values if pair.key == "memory_mb"]


def patrol(options: RaceOptions, seconds: float, folder: Path) -> dict[str, float]:
    course, parameters = prepare(options)
    reader_memory = prepare_robot([]).values("plate_reader")["memory"]
    parameters.update("**", {"patrol": True, "memory": reader_memory, "time_limit": seconds})
    memory: dict[str, list[float]] = defaultdict(list)
    race = Race(replace(options, realtime=True), course, parameters, folder)
    race.guests.append(functools.partial(_MemoryLog, memory))
    result = race.run()
    early, late = [series[len(series) // 10] for series in memory.values()], [series[-1] for series in memory.values()]
    return {
        "patrol_s": result["time_s"],
        "patrol_faults": len(result["faults"]),
        "patrol_reads": len(race.trace.plates),
        "early_memory_mb": round(sum(early), 1),
        "late_memory_mb": round(sum(late), 1),
        "worst_growth_percent": round(max(100 * (b / a - 1) for a, b in zip(early, late, strict=True)), 2),
    }
