"""Takes sightings in, and gives findings back."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from lpr_agent.vehicles.log import database
from lpr_agent.vehicles.log.findings import findings_of
from lpr_agent.vehicles.log.gallery import Gallery
from lpr_agent.vehicles.log.identity import NEW, Identity, continues, identify
from lpr_agent.vehicles.log.records import Entry, Finding
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.plates import plate_key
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
            return identify(self._store, self._current_gallery(), sighting, self._rules)

    def add(self, sighting: Sighting) -> list[Finding]:
        """The sighting, its pictures and its findings are on the disk together when this returns, or none is."""
        with self._writing():
            if self._store.with_key(sighting.key):
                return []
            identity = identify(self._store, self._current_gallery(), sighting, self._rules)
            entry = self._enter(sighting, identity)
            findings = list(findings_of(self._store, entry, identity, self._rules))
            for finding in findings:
                self._store.add_finding(finding)
        return findings

    def drop_older_than(self, seconds: float) -> int:
        """Erases the sightings that were logged longer ago than this, and says how many there were."""
        with self._writing():
            if dropped := self._store.drop_logged_before(time.time() - seconds):
                self._gallery_version = None
        with database.explained(self.path):
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead file holds copies
        return dropped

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

    def _enter(self, seen: Sighting, identity: Identity) -> Entry:
        store, known = self._store, identity.known
        vehicle = known.vehicle if known else store.add_vehicle()
        if seen.plate and plate_key(seen.plate) and seen.plate_sure and not (identity.owner or store.plate_of(vehicle)):
            store.register_plate(vehicle, seen.plate)
        # A doubtful match must not redraw what a vehicle looks like, or an impostor would become the vehicle.
        before = known and known.reference.sighting.look
        renews = not before or (identity.firm and (seen.look.clear or not before.clear))
        stay = continues(store, seen, self._rules)
        arrived = stay.arrived if stay and stay.vehicle == vehicle else seen.stamp
        if reference := bool(seen.look.matcher and renews):
            self._gallery.put(vehicle, seen.look)
        firm = identity.firm or identity.basis == NEW
        return store.add_sighting(seen, vehicle, identity.basis, firm, arrived, time.time(), reference)
