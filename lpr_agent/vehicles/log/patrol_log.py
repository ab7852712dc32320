"""Takes sightings in, and gives findings back."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self, TypeVar

from lpr_agent.vehicles.log.clock import Clock
from lpr_agent.vehicles.log.database import Database, NoRoomError
from lpr_agent.vehicles.log.findings import findings_of
from lpr_agent.vehicles.log.gallery import Gallery
from lpr_agent.vehicles.log.identity import Identity, continues, identify
from lpr_agent.vehicles.log.records import Entry, Finding
from lpr_agent.vehicles.log.reports import Reports, erase_outdated
from lpr_agent.vehicles.log.retention import Retention
from lpr_agent.vehicles.log.store import Store
from lpr_agent.vehicles.plates import is_misread, plate_key
from lpr_agent.vehicles.settings import ParkingRules
from lpr_agent.vehicles.sighting import EmptyBay, Sighting

T = TypeVar("T")
_BATCH, _SMALL_BATCH = 1000, 8  # records that are dropped in one transaction, and that many on a full disk


class PatrolLog:
    def __init__(self, path: Path, rules: ParkingRules | None = None, create: bool = True) -> None:
        self.path, self._rules = path, rules or ParkingRules()
        self.erased_reports: list[Path] = []  # by the last drop
        self._database = Database(path, create)
        self._gallery = Gallery({})
        self._gallery_version: tuple[sqlite3.Connection, int] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @contextlib.contextmanager
    def reading(self) -> Iterator[Store]:
        """The log as it stands now, whatever is added meanwhile."""
        with self._database.reading() as connection:
            yield Store(connection)

    def look_up(self, sighting: Sighting) -> Identity:
        """Which known vehicle it is, without logging it."""
        with self._database.reading() as connection:
            store = Store(connection)
            return identify(store, self._current_gallery(connection), sighting, continues(store, sighting, self._rules))

    def add(self, sighting: Sighting) -> list[Finding]:
        """The sighting, its pictures and its findings are on the disk together when this returns, or none is."""
        findings = []
        with self._minding_gallery(), self._database.adding() as connection:
            store, now = Store(connection), Clock(connection).follow()
            if store.with_key(sighting.key):
                return []
            stay = continues(store, sighting, self._rules)
            identity = identify(store, self._current_gallery(connection), sighting, stay)
            entry = self._enter(store, sighting, identity, stay, now)
            for finding in findings_of(store, entry, identity, self._rules):
                store.add_finding(finding)
                findings.append(finding)
        return findings

    def add_empty_bay(self, empty: EmptyBay) -> None:
        """It ends the stay of whatever stood there."""
        with self._database.adding() as connection:
            Store(connection).add_empty_bay(empty, Clock(connection).follow())

    def note_report(self, page: Path) -> None:
        """So that it is erased with the sightings that it shows."""
        with self._database.reading() as connection:
            if page in Reports(connection).pages(self.path):
                return
        with self._database.adding() as connection:
            Reports(connection).note(self.path, page)

    def drop_older_than(self, seconds: float) -> int:
        """Drops what was logged longer ago than this, and the reports of it. Says how many sightings there were."""
        until = self._erase(lambda connection, _: Clock(connection).follow()) - seconds
        count = 0
        while dropped := self._erase(lambda connection, most: Retention(connection).drop_sightings(until, most)):
            count += len(dropped)
            for vehicle in (vehicle for vehicle, was_reference in dropped if was_reference):
                self._gallery.remove(vehicle)
        while self._erase(lambda connection, most: Retention(connection).drop_empty_bays(until, most)):
            pass
        self._erase(lambda connection, _: Retention(connection).reword_findings())
        with self._database.reading() as connection:
            self.erased_reports = erase_outdated(Reports(connection).pages(self.path), Store(connection).dropped())
        return count

    def overwrite_dropped(self) -> bool:
        """Wipes the last copies of what was dropped from the disk. False while a reader still needs them."""
        try:
            return self._database.checkpoint()
        except NoRoomError:
            self._database.make_room()
            return self._database.checkpoint()

    def _erase(self, job: Callable[[sqlite3.Connection, int], T]) -> T:
        """`job` is told how many records it may take. On a full disk it is tried in ways that need ever less room."""
        database = self._database
        for most in (_BATCH, _SMALL_BATCH):
            with contextlib.suppress(NoRoomError), database.erasing() as connection:
                return job(connection, most)
            database.make_room()
        with database.erasing_in_place() as connection:
            return job(connection, _BATCH)

    @contextlib.contextmanager
    def _minding_gallery(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._gallery_version = None  # it may hold what was rolled back
            raise

    def _current_gallery(self, connection: sqlite3.Connection) -> Gallery:
        version = connection, connection.execute("PRAGMA data_version").fetchone()[0]  # another's write changes it
        if version != self._gallery_version:
            self._gallery, self._gallery_version = Gallery(Store(connection).references()), version
        return self._gallery

    def _enter(self, store: Store, seen: Sighting, identity: Identity, stay: Entry | None, now: float) -> Entry:
        known = identity.known
        vehicle = known.vehicle if known else store.add_vehicle()
        if (
            seen.plate
            and seen.plate_sure
            and not store.owner_of(seen.plate)
            and _is_its_own(store, vehicle, seen.plate)
        ):
            store.register_plate(vehicle, seen.plate)
        # A doubtful match must not redraw what a vehicle looks like, or an impostor would become the vehicle.
        before = known and known.reference.sighting.look
        renews = not before or (identity.firm and (seen.look.clear or not before.clear))
        arrived = stay.arrived if stay and stay.vehicle == vehicle else seen.stamp
        is_traceable = known or seen.plate or seen.bay  # if not, it would only be a double of some known vehicle
        if reference := bool(seen.look.matcher and renews and is_traceable):
            self._gallery.put(vehicle, seen.look)
        return store.add_sighting(seen, vehicle, identity.basis, identity.firm, arrived, now, reference)


def _is_its_own(store: Store, vehicle: int, plate: str) -> bool:
    """Its first, or a near spelling of its first that is now the more often read."""
    own = store.plate_of(vehicle)
    if own is None:
        return bool(plate_key(plate))
    return is_misread(own, plate) and store.sure_reads(vehicle, plate) + 1 > store.sure_reads(vehicle, own)
