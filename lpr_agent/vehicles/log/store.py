"""The log's rows, read and written. Nothing here judges."""

import math
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lpr_agent.vehicles.log.records import Entry, Finding
from lpr_agent.vehicles.matching import Look
from lpr_agent.vehicles.plates import plate_key
from lpr_agent.vehicles.sighting import EmptyBay, Sighting

_FLOATS = np.dtype("<f4")


def _look(row: sqlite3.Row) -> Look:
    signatures, paint = (np.frombuffer(row[name], _FLOATS) for name in ("signatures", "paint"))
    flags = bool(row["oriented"]), bool(row["clear"])
    return Look(row["type"], signatures.reshape(2, -1), paint, row["matcher"], *flags)


def _entry(row: sqlite3.Row) -> Entry:
    plate = row["plate"], bool(row["plate_sure"])
    sighting = Sighting(row["key"], row["stamp"], _look(row), row["bay"], *plate, row["colour"])
    return Entry(row["id"], sighting, row["vehicle"], row["basis"], bool(row["firm"]), row["arrived"], row["logged"])


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def _value(self, query: str, *values: Any) -> Any:
        row = self._execute(query, values).fetchone()
        return row and row[0]

    def _has(self, table: str) -> bool:
        """Those of additions.sql may be missing."""
        return bool(self._value("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def _ever_held(self, table: str) -> int:
        """How many rows, which is also the last id that was given out."""
        return self._value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0

    def _insert(self, table: str, **values: Any) -> int:
        query = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self._execute(query, tuple(values.values())).lastrowid or 0


class Store(Tables):
    def _latest(self, condition: str, *values: Any) -> Entry | None:
        row = self._execute(f"SELECT * FROM sightings WHERE {condition} ORDER BY id DESC LIMIT 1", values).fetchone()
        return row and _entry(row)

    def entry(self, number: int | None) -> Entry | None:
        return self._latest("id = ?", number)

    def with_key(self, key: str) -> Entry | None:
        return self._latest("key = ?", key)

    def last_placed(self, vehicle: int) -> Entry | None:
        return self._latest("vehicle = ? AND bay IS NOT NULL", vehicle)

    def last_in(self, bay: str | None) -> Entry | None:
        """A sighting with neither wheels nor a plate says nothing of who stood there."""
        return self._latest("bay = ? AND (matcher != '' OR plate IS NOT NULL)", bay)

    def last_wearing(self, plate: str | None) -> Iterator[Entry]:
        """The last sighting with the plate of each vehicle that has shown it, the newest first."""
        query = "SELECT max(id) FROM sightings WHERE plate_key = ? GROUP BY vehicle ORDER BY 1 DESC"
        return filter(None, (self.entry(row[0]) for row in self._execute(query, (plate_key(plate),)).fetchall()))

    def earlier_in_stay(self, entry: Entry, until: float) -> Entry | None:
        """The last sighting of the same stay and with the same plate, stamped no later than `until`."""
        condition = "vehicle = ? AND arrived = ? AND plate_key = ? AND stamp <= ?"
        return self._latest(condition, entry.vehicle, entry.arrived, plate_key(entry.sighting.plate), until)

    def was_passed_beside(self, entry: Entry, vehicle: int, within_s: float) -> bool:
        """Whether the sighting just before this one, or just after it, is of that vehicle."""
        query = "SELECT 1 FROM sightings WHERE id IN (?, ?) AND vehicle = ? AND abs(stamp - ?) < ?"
        return bool(self._value(query, entry.id - 1, entry.id + 1, vehicle, entry.sighting.stamp, within_s))

    def plates_holding(self, pieces: Sequence[str]) -> list[str]:
        """The keys of all the plates ever read that have any of these in them."""
        condition = " OR ".join(["instr(plate_key, ?)"] * len(pieces))
        return [row[0] for row in self._execute(f"SELECT DISTINCT plate_key FROM sightings WHERE {condition}", pieces)]

    def reference_of(self, vehicle: int) -> Entry | None:
        """The sighting that stands for how a vehicle looks."""
        return self._latest("vehicle = ? AND reference", vehicle) or self._latest("vehicle = ?", vehicle)

    def last_with_own_plate(self, vehicle: int, before: float = math.inf) -> Entry | None:
        """`before` is a sighting's id."""
        plate = plate_key(self.plate_of(vehicle))
        return self._latest("vehicle = ? AND plate_key = ? AND firm AND id < ?", vehicle, plate, before)

    def sure_reads(self, vehicle: int, plate: str) -> int:
        query = "SELECT count(*) FROM sightings WHERE vehicle = ? AND plate_key = ? AND plate_sure"
        return self._value(query, vehicle, plate_key(plate))

    def first_of_stay(self, entry: Entry) -> Entry | None:
        return self.entry(
            self._value("SELECT min(id) FROM sightings WHERE vehicle = ? AND arrived = ?", entry.vehicle, entry.arrived)
        )

    def is_firm_stay(self, entry: Entry) -> bool:
        """Whether each sighting of the stay was surely of the same vehicle."""
        query = "SELECT 1 FROM sightings WHERE vehicle = ? AND arrived = ? AND NOT firm"
        return not self._value(query, entry.vehicle, entry.arrived)

    def owner_of(self, plate: str | None) -> int | None:
        return self._value("SELECT id FROM vehicles WHERE plate_key = ?", plate_key(plate))

    def plate_of(self, vehicle: int) -> str | None:
        return self._value("SELECT plate FROM vehicles WHERE id = ?", vehicle)

    def last_sure_plate(self, vehicle: int) -> str | None:
        """It need not be the vehicle's own."""
        last = self._latest("vehicle = ? AND plate_sure AND plate IS NOT NULL", vehicle)
        return last.sighting.plate if last else None

    def references(self) -> dict[int, Look]:
        rows = self._execute("SELECT * FROM sightings WHERE reference")
        return {row["vehicle"]: _look(row) for row in rows}

    def entries(self, newest: int | None = None) -> Iterator[Entry]:
        """All of them or so many of the newest, oldest first."""
        after = newest and self._value("SELECT id FROM sightings ORDER BY id DESC LIMIT 1 OFFSET ?", newest)
        return map(_entry, self._execute("SELECT * FROM sightings WHERE id > ? ORDER BY id", (after or 0,)))

    def findings(self) -> Iterator[Finding]:
        for row in self._execute("SELECT * FROM findings ORDER BY id"):
            if entry := self.entry(row["sighting"]):
                yield Finding(row["kind"], bool(row["firm"]), row["reason"], entry, self.entry(row["earlier"]))

    def pictures(self, entry: Entry) -> dict[str, bytes]:
        return dict(map(tuple, self._execute("SELECT name, jpeg FROM pictures WHERE sighting = ?", (entry.id,))))

    def counts(self) -> dict[str, int]:
        return {table: self._value(f"SELECT count(*) FROM {table}") for table in ("sightings", "vehicles")}

    def dropped(self) -> int:
        """How many sightings have been, in all."""
        return self._ever_held("sightings") - self._value("SELECT count(*) FROM sightings")

    def raised_on(self, finding: Finding, **alike: Any) -> Iterator[Entry]:
        """The vehicle's sightings, with these values in the named columns, that raised it at least as firmly."""
        query = "SELECT s.* FROM sightings s JOIN findings f ON f.sighting = s.id WHERE f.kind = ? AND f.firm >= ?"
        columns = {"vehicle": finding.entry.vehicle, **alike}
        query += "".join(f" AND s.{name} IS ?" for name in columns)
        return map(_entry, self._execute(query, (finding.kind, finding.firm, *columns.values())).fetchall())

    def empty_bays(self) -> Iterator[tuple[EmptyBay, float]]:
        """Each with the time at which it was logged, oldest first."""
        for row in self._execute("SELECT * FROM empty_bays ORDER BY id") if self._has("empty_bays") else ():
            yield EmptyBay(row["key"], row["stamp"], row["bay"]), row["logged"]

    def was_empty(self, bay: str | None, after: float, before: float) -> bool:
        """Between two stamps."""
        query = "SELECT 1 FROM empty_bays WHERE bay = ? AND stamp > ? AND stamp < ?"
        return self._has("empty_bays") and bool(self._value(query, bay, after, before))

    def last_passed(self, before: Entry) -> float | None:
        """The stamp of the last pass of a sighting's bay before it, whether it was taken or empty."""
        bay = before.sighting.bay
        taken = self._value("SELECT stamp FROM sightings WHERE bay = ? AND id < ? ORDER BY id DESC", bay, before.id)
        empty = self._value("SELECT max(stamp) FROM empty_bays WHERE bay = ? AND stamp < ?", bay, before.sighting.stamp)
        return max((stamp for stamp in (taken, empty) if stamp is not None), default=None)

    def clock_skipped(self, after: float, before: float) -> bool:
        """Whether the system's clock was set forward between two of its stamps."""
        query = "SELECT 1 FROM clock WHERE skipped_from >= ? AND skipped_from < ?"
        return self._has("clock") and bool(self._value(query, after, before))

    def add_vehicle(self) -> int:
        return self._insert("vehicles", plate=None)

    def register_plate(self, vehicle: int, plate: str) -> None:
        self._execute("UPDATE vehicles SET plate = ?, plate_key = ? WHERE id = ?", (plate, plate_key(plate), vehicle))

    def add_sighting(
        self, seen: Sighting, vehicle: int, basis: str, firm: bool, arrived: float, now: float, reference: bool
    ) -> Entry:
        look = seen.look
        if reference:
            self._execute("UPDATE sightings SET reference = 0 WHERE vehicle = ? AND reference", (vehicle,))
        number = self._insert(
            "sightings",
            **{name: getattr(seen, name) for name in ("key", "stamp", "bay", "plate", "plate_sure", "colour")},
            **{name: getattr(look, name) for name in ("type", "matcher", "oriented", "clear")},
            **{name: getattr(look, name).astype(_FLOATS).tobytes() for name in ("signatures", "paint")},
            plate_key=plate_key(seen.plate),
            logged=now,
            vehicle=vehicle,
            basis=basis,
            firm=firm,
            arrived=arrived,
            reference=reference,
        )
        for name, jpeg in seen.pictures.items():
            self._insert("pictures", sighting=number, name=name, jpeg=jpeg)
        return Entry(number, seen, vehicle, basis, firm, arrived, now)

    def add_finding(self, finding: Finding) -> None:
        """In place of any doubt of its kind about the same sighting."""
        self._execute("DELETE FROM findings WHERE sighting = ? AND kind = ?", (finding.entry.id, finding.kind))
        sightings = {"sighting": finding.entry.id, "earlier": finding.earlier and finding.earlier.id}
        self._insert("findings", kind=finding.kind, firm=finding.firm, reason=finding.reason, **sightings)

    def add_empty_bay(self, empty: EmptyBay, now: float) -> None:
        if not self._value("SELECT 1 FROM empty_bays WHERE key = ?", empty.key):
            self._insert("empty_bays", **empty.record(), logged=now)
