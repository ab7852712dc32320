"""Keeps the records' ages true when the system's clock is set, as it is on a robot with no battery for it."""

import time
from pathlib import Path

from lpr_agent.vehicles.log.store import Tables

DATED = ("sightings", "empty_bays")
_EARLIEST = 1_735_689_600  # 2025, before which there were no logs: a clock that reads less was never set
_LEAST_STEP_S = 5.0


def this_boot() -> tuple[str, float]:
    """What names this run of the machine, and when it began by the clock as that is set now."""
    name = Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii").strip()
    return name, time.clock_gettime(time.CLOCK_REALTIME) - time.clock_gettime(time.CLOCK_BOOTTIME)


class Clock(Tables):
    def follow(self) -> float:
        """Moves `logged` with any step of the clock since the machine started, and returns the time."""
        now, (boot, booted) = time.time(), this_boot()
        if self._has("clock"):
            self._follow_step(now, boot, booted)
        for table in filter(self._has, DATED) if now >= _EARLIEST else ():  # their age is unknown, so it starts now
            self._execute(f"UPDATE {table} SET logged = ? WHERE logged < ?", (now, _EARLIEST))
        return now

    def _follow_step(self, now: float, boot: str, booted: float) -> None:
        last = self._execute("SELECT * FROM clock WHERE boot = ?", (boot,)).fetchone()
        if not last:
            self._execute("DELETE FROM clock")
            self._insert("clock", boot=boot, booted=booted, **{table: self._ever_held(table) for table in DATED})
        elif abs(step := booted - last["booted"]) >= _LEAST_STEP_S:
            for table in DATED:
                self._execute(f"UPDATE {table} SET logged = logged + ? WHERE id > ?", (step, last[table]))
            skipped_from = now - step if step > 0 else last["skipped_from"]
            self._execute("UPDATE clock SET booted = ?, skipped_from = ?", (booted, skipped_from))
