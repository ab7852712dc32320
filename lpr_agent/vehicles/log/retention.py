"""Erases old records, and each trace of their plates in the newer ones."""

from lpr_agent.vehicles.log.findings import without_erased_plate
from lpr_agent.vehicles.log.store import Tables
from lpr_agent.vehicles.plates import plate_key


class Retention(Tables):
    def drop_sightings(self, until: float, most: int) -> list[tuple[int, bool]]:
        """With their pictures and findings. Returns each one's vehicle, and whether it stood for that one's look."""
        query = f"DELETE FROM sightings WHERE {_oldest('sightings')} RETURNING vehicle, reference"
        dropped = [(row[0], bool(row[1])) for row in self._execute(query, (until, most)).fetchall()]
        none_left = "id = ? AND NOT EXISTS (SELECT 1 FROM sightings s WHERE s.vehicle = vehicles.id {})"
        for vehicle in {vehicle for vehicle, _ in dropped}:
            self._execute(f"DELETE FROM vehicles WHERE {none_left.format('')}", (vehicle,))
            with_plate = none_left.format("AND s.plate_key = vehicles.plate_key")
            self._execute(f"UPDATE vehicles SET plate = NULL, plate_key = NULL WHERE {with_plate}", (vehicle,))
        return dropped

    def drop_empty_bays(self, until: float, most: int) -> int:
        query = f"DELETE FROM empty_bays WHERE {_oldest('empty_bays')}"
        return self._execute(query, (until, most)).rowcount if self._has("empty_bays") else 0

    def reword_findings(self) -> None:
        """So that none names a plate whose sightings have all gone."""
        for number, reason in self._execute("SELECT id, reason FROM findings").fetchall():
            if (reworded := without_erased_plate(reason, self._is_kept)) != reason:
                self._execute("UPDATE findings SET reason = ? WHERE id = ?", (reworded, number))

    def _is_kept(self, plate: str) -> bool:
        return bool(self._value("SELECT 1 FROM sightings WHERE plate_key = ?", plate_key(plate)))


def _oldest(table: str) -> str:
    return f"id IN (SELECT id FROM {table} WHERE logged <= ? ORDER BY logged LIMIT ?)"
