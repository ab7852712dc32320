"""Takes sightings in, and gives findings back."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from lpr_agent.vehicles.log import database
from lpr_agent.vehicles.log.findings import findings_of
from lpr_agent.vehicles.log.gallery import Gallery
from lpr_agent.vehicles.log.identity import Identity, continues, identify
from lpr_agent.vehicles.log.records import Entry, Finding
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.plates import is_misread, plate_key
from lpr_agent.vehicles.settings import ParkingRules
from lpr_agent.vehicles.sighting import Sighting


class PatrolLog:
    def __init__(self, path: Path, rules: ParkingRules | None = None, create: bool = True) -> None:
        self.path, self._rules = path, rules or ParkingRules()
        self._connection = database.connect(path, create)
        self._store = Store(self._connection)
        self._gallery, self._gallery_version = Gallery({}), None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @contextlib.contextmanager
    def reading(self) -> Iterator[Store]:
        """The log as it stands now, whatever is added meanwhile."""
        with database.explained(self.path), self._connection:
            self._connection.execute("BEGIN")
            yield self._store

    def look_up(self, sighting: Sighting) -> Identity:
        """Which known vehicle it is, without logging it."""
        with self.reading():
            stay = continues(self._store, sighting, self._rules)
            return identify(self._store, self._current_gallery(), sighting, stay)

    def add(self, sighting: Sighting) -> list[Finding]:
        """The sighting, its pictures and its findings are on the disk together when this returns, or none is."""
        with self._writing():
            if self._store.with_key(sighting.key):
                return []
            stay = continues(self._store, sighting, self._rules)
            identity = identify(self._store, self._current_gallery(), sighting, stay)
            entry = self._enter(sighting, identity, stay)
            findings = list(findings_of(self._store, entry, identity, self._rules))
            for finding in findings:
                self._store.add_finding(finding)
        return findings

    def drop_older_than(self, seconds: float) -> int:
        """Drops the sightings that were logged longer ago than this, and says how many there were."""
        before = time.time() - seconds
        with self._writing():
            for vehicle in self._store.references_before(before):
                self._gallery.remove(vehicle)
            return self._store.drop_logged_before(before)

    def overwrite_dropped(self) -> bool:
        """Wipes the last copies of what was dropped from the disk. False while a reader still needs them."""
        with database.explained(self.path):
            return database.checkpoint(self._connection)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with database.explained(self.path), database.transaction(self._connection):
                yield
        except BaseException:
            self._gallery_version = None  # it may hold what was rolled back
            raise

    def _current_gallery(self) -> Gallery:
        version = self._connection.execute("PRAGMA data_version").fetchone()[0]  # changes when another process writes
        if version != self._gallery_version:
            self._gallery, self._gallery_version = Gallery(self._store.references()), version
        return self._gallery

    def _enter(self, seen: Sighting, identity: Identity, stay: Entry | None) -> Entry:
        store, known = self._store, identity.known
        vehicle = known.vehicle if known else store.add_vehicle()
        if seen.plate and seen.plate_sure and not identity.owner and self._is_its_own(vehicle, seen.plate):
            store.register_plate(vehicle, seen.plate)
        # A doubtful match must not redraw what a vehicle looks like, or an impostor would become the vehicle.
        before = known and known.reference.sighting.look
        renews = not before or (identity.firm and (seen.look.clear or not before.clear))
        arrived = stay.arrived if stay and stay.vehicle == vehicle else seen.stamp
        is_traceable = known or seen.plate or seen.bay  # if not, it would only be a double of some known vehicle
        if reference := bool(seen.look.matcher and renews and is_traceable):
            self._gallery.put(vehicle, seen.look)
        return store.add_sighting(seen, vehicle, identity.basis, identity.firm, arrived, time.time(), reference)

    def _is_its_own(self, vehicle: int, plate: str) -> bool:
        """Its first, or a near spelling of its first that is now the more often read."""
        own, reads = self._store.plate_of(vehicle), self._store.sure_reads
        if own is None:
            return bool(plate_key(plate))
        return is_misread(own, plate) and reads(vehicle, plate) + 1 > reads(vehicle, own)
