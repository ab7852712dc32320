"""The log keeps what it should and no more: through wrong clocks, rival writers, full disks and an upgrade."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from kerbside import entries, look, said, sighting, write_released_log

from lpr_agent import vehicles
from lpr_agent.cli.main import main
from lpr_agent.report.patrol_page import write_patrol_report
from lpr_agent.vehicles import ParkingRules
from lpr_agent.vehicles.log import PatrolLog

DAY_S = 86_400


class Clocks:
    """The system's clock, which can be set, and the time since the machine started, which only passes."""

    def __init__(self, monkeypatch):
        self.now, self.uptime = 1.8e9, 60.0
        monkeypatch.setattr(time, "time", lambda: self.now)
        monkeypatch.setattr(
            time, "clock_gettime", lambda clock: self.uptime if clock == time.CLOCK_BOOTTIME else self.now
        )

    def wait(self, seconds):
        self.now, self.uptime = self.now + seconds, self.uptime + seconds


@pytest.fixture
def clocks(monkeypatch):
    return Clocks(monkeypatch)


@pytest.fixture
def log(tmp_path):
    with PatrolLog(tmp_path / "logs" / "patrol.sqlite") as log:
        yield log


def lpr_log(job, path, *more):
    return main(["log", job, str(path), *map(str, more)])


def holding(text, folder):
    return [file.name for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


@pytest.mark.parametrize("wrong", [30.0, 1.8e9 - 90 * DAY_S, 1.8e9 + 90 * DAY_S], ids=["1970", "behind", "ahead"])
def test_setting_the_clock_changes_no_sightings_age(clocks, log, wrong):
    clocks.now = wrong
    log.add(sighting(1, 1, "AB123CD", look(1)))
    clocks.wait(3600)
    clocks.now = 1.8e9
    with PatrolLog(log.path) as restarted:
        assert restarted.drop_older_than(30 * DAY_S) == 0 and entries(log)[0].logged == 1.8e9 - 3600
        clocks.wait(30 * DAY_S)
        assert restarted.drop_older_than(30 * DAY_S) == 1


def test_setting_the_clock_leaves_the_ages_from_before_the_machine_started(clocks, tmp_path):
    with PatrolLog(write_released_log(tmp_path / "log")) as log:
        clocks.now = 30.0
        log.add(sighting(1, 5, "KL456MN", look(5)))
        assert log.drop_older_than(30 * DAY_S) == 0
        clocks.now = 1.8e9
        assert log.drop_older_than(30 * DAY_S) == 3 and len(entries(log)) == 1


def test_sightings_from_a_run_in_which_the_clock_was_never_set_begin_to_age_once_it_is(clocks, tmp_path):
    with contextlib.closing(sqlite3.connect(path := write_released_log(tmp_path / "log"))) as connection, connection:
        connection.execute("UPDATE sightings SET logged = 500")
    with PatrolLog(path) as log:
        assert log.drop_older_than(DAY_S) == 0
        clocks.wait(2 * DAY_S)
        assert log.drop_older_than(DAY_S) == 3


@pytest.mark.parametrize(("step", "raised"), [(0, {("overstay", False)}), (3000, set())])
def test_a_clock_that_steps_forward_lengthens_no_stay(clocks, log, step, raised):
    """Of four passes, the last comes 50 minutes after the third by the clock, whether or not they have gone by."""
    for _ in range(3):
        clocks.wait(3000)
        assert said(log, clocks.now - 1, 1, "AB123CD", look(1)) == set()
    clocks.wait(3060 - step)
    clocks.now += step
    assert said(log, clocks.now - 1, 1, "AB123CD", look(1)) == raised


def test_setting_the_clock_ends_no_stay_that_is_timed_by_another(clocks, log):
    for stamp in (0, 3000, 6000):
        log.add(sighting(stamp, 1, "AB123CD", look(1)))
    clocks.now += 3000
    assert said(log, 9000, 1, "AB123CD", look(1)) == {("overstay", False)}


def test_writers_that_make_one_log_together_all_get_to_write(tmp_path):
    together = threading.Barrier(4, timeout=60)

    def write(path):
        together.wait()
        with PatrolLog(path) as log:
            log.add(sighting(0, None, None, look(1)))

    with ThreadPoolExecutor(4) as pool:
        for path in (tmp_path / str(number) for number in range(15)):
            list(pool.map(write, [path] * 4))
            with PatrolLog(path, create=False) as log:
                assert len(entries(log)) == 4


@pytest.mark.parametrize("scenario", ["at_rest", "released", "filled_by_the_writer", "started_on_it"])
def test_a_log_on_a_full_disk_can_be_exported_and_thinned(tmp_path, scenario):
    mount = 'mount -t tmpfs -o size=8m none "$0" && exec "$@"'
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, tmp_path]
    if not shutil.which("unshare") or subprocess.run([*on_small_disk, "true"]).returncode:
        pytest.skip("a test may not mount a disk of its own here")
    subprocess.run(
        [*on_small_disk, sys.executable, Path(__file__).with_name("full_disk.py"), scenario, tmp_path], check=True
    )


@pytest.mark.parametrize("page", ["beside", "elsewhere", "of a patrol"])
def test_dropping_leaves_no_copy_of_a_plate(clocks, log, tmp_path, page):
    """The newer sighting's finding names the plate, and its vehicle is registered under it."""
    log.add(sighting(0, 1, "AB123CD", look(1)))
    clocks.wait(40 * DAY_S)
    assert said(log, 100, 1, None, look(1))
    if page == "of a patrol":
        with log.reading() as store:
            write_patrol_report(log.path.with_name("report.html"), store)
    else:
        assert lpr_log("report", log.path, *["--out", tmp_path / "mine" / "page.html"] * (page == "elsewhere")) == 0
    assert any(name.endswith(".html") for name in holding("AB123CD", tmp_path))
    assert lpr_log("drop", log.path, "--older-than", "30d") == 0
    assert holding("AB123CD", tmp_path) == []
    with log.reading() as store:
        assert ["with an erased plate shows no" in finding.reason for finding in store.findings()] == [True]


def test_a_report_is_found_after_its_folder_has_moved(log, tmp_path):
    log.add(sighting(0, 1, "AB123CD", look(1)))
    assert lpr_log("report", log.path, "--out", log.path.with_name("monday.html")) == 0
    log.close()
    moved = log.path.parent.rename(tmp_path / "moved")
    assert lpr_log("drop", moved / log.path.name, "--older-than", "0s") == 0
    assert [file.name for file in moved.iterdir()] == [log.path.name]


def test_a_report_that_shows_nothing_dropped_stays(clocks, log):
    log.add(sighting(0, 1, "AB123CD", look(1)))
    clocks.wait(40 * DAY_S)
    assert log.drop_older_than(DAY_S) == 1 and lpr_log("report", log.path) == log.drop_older_than(DAY_S) == 0
    assert log.path.with_suffix(".html").exists()


def test_a_page_that_is_not_our_report_is_neither_replaced_nor_erased(log, capsys):
    log.add(sighting(0, 1, "AB123CD", look(1)))
    (theirs := log.path.with_suffix(".html")).write_text("<!doctype html><title>Patrol</title>My notes")
    assert lpr_log("report", log.path) == 2 and "not a patrol's report" in capsys.readouterr().err
    assert lpr_log("drop", log.path, "--older-than", "0s") == 0 and theirs.read_text().endswith("My notes")


def test_empty_bays_are_exported_and_dropped(clocks, log, capsys):
    log.add_empty_bay(vehicles.EmptyBay.from_record({"key": "a", "stamp": 5, "bay": 7}))
    assert lpr_log("export", log.path, "--empty-bays") == 0
    assert capsys.readouterr().out.split() == ["logged,stamp,bay", "2027-01-15T08:00:00+00:00,5.0,7"]
    log.drop_older_than(0)
    with log.reading() as store:
        assert not list(store.empty_bays())


def test_a_released_log_is_read_untouched_and_goes_on_whole(tmp_path, capsys):
    path = write_released_log(tmp_path / "log")
    before = path.read_bytes()
    for job in (["show"], ["export"], ["export", "--findings"], ["export", "--empty-bays"], ["report"]):
        assert lpr_log(job[0], path, *job[1:]) == 0
    assert "XY987ZW" in capsys.readouterr().out and path.read_bytes() == before
    with PatrolLog(path, ParkingRules(150, 120)) as log:
        assert log.look_up(sighting(101, 2, "XY987ZW", look(2))).known.vehicle == 2
        log.add_empty_bay(vehicles.EmptyBay("a", 150, "2"))
        assert said(log, 200, 1, "AB123CD", look(1)) == {("overstay", False)}
        with log.reading() as store:
            assert [store.pictures(entry).get("vehicle") for entry in store.entries()] == [
                b"first picture",
                None,
                b"second picture",
                None,
            ]
            assert [finding.firm for finding in store.findings()] == [True, False]
