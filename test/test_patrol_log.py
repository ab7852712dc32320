"""What the log makes of sightings, and how it keeps them."""

import csv
import dataclasses
import io
import json
import random
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from kerbside import entries, look, said, sighting

from lpr_agent.cli.main import main
from lpr_agent.errors import LprError
from lpr_agent.vehicles import Look, ParkingRules, Sighting, compare
from lpr_agent.vehicles.log import PatrolLog
from lpr_agent.vehicles.log.gallery import Gallery
from lpr_agent.vehicles.log.records import OVERSTAY
from lpr_agent.vehicles.log.records import PLATE_ON_OTHER_VEHICLE as OTHER_VEHICLE
from lpr_agent.vehicles.log.records import VEHICLE_UNDER_OTHER_PLATE as OTHER_PLATE
from lpr_agent.vehicles.plates import is_misread

RULES = ParkingRules(stay_limit_s=150, longest_gap_s=120)
RED = (0.6, -0.6, -0.6)


@pytest.fixture
def log(tmp_path):
    """Knows two vehicles: AB123CD in bay 1, and XY987ZW in bay 2."""
    with PatrolLog(tmp_path / "patrol.sqlite", RULES) as log:
        assert log.add(sighting(0, 1, "AB123CD", look(1), pictures={"vehicle": b"first picture"})) == []
        assert log.add(sighting(2, 2, "XY987ZW", look(2))) == []
        yield log


@pytest.mark.parametrize(
    ("bay", "plate", "seen", "sure", "vehicle", "findings"),
    [
        pytest.param(1, "AB123CD", look(1), True, 1, set(), id="still there"),
        pytest.param(5, "AB123CD", look(1), True, 1, set(), id="moved"),
        pytest.param(1, "ABI23CD", look(1), True, 1, set(), id="I for 1"),
        pytest.param(1, "NEW1234", look(3), True, 3, set(), id="replaced"),
        pytest.param(1, "NEW1234", look(1, RED), True, 3, set(), id="same hubcaps, other colour"),
        pytest.param(1, "NEW1234", look(1, kind="van"), True, 3, set(), id="same hubcaps, other type"),
        pytest.param(1, "AB123CD", Look(), True, 1, set(), id="wheels out of sight"),
        pytest.param(1, "AB123CD", look(3, matcher="newer"), True, 1, set(), id="another network's signatures"),
        pytest.param(1, "AB123CD", look(3), True, 3, {(OTHER_VEHICLE, False)}, id="plate on a twin"),
        pytest.param(5, "AB123CD", look(1, RED), True, 1, {(OTHER_VEHICLE, False)}, id="colour alone"),
        pytest.param(5, "AB123CD", look(1, RED, "van"), True, 3, {(OTHER_VEHICLE, False)}, id="colour and type"),
        pytest.param(5, "ABI23CD", look(3), True, 3, {(OTHER_VEHICLE, False)}, id="a plate that only reads alike"),
        pytest.param(1, "NEW1234", look(1), True, 3, {(OTHER_PLATE, False)}, id="new plate"),
        pytest.param(1, None, look(1), True, 1, {(OTHER_PLATE, False)}, id="hidden plate"),
        pytest.param(1, "XY987ZW", look(1), True, 1, {(OTHER_PLATE, False), (OTHER_VEHICLE, False)}, id="swap"),
        pytest.param(1, "AB128CD", look(1), True, 1, {(OTHER_PLATE, False)}, id="one character off"),
        pytest.param(1, "AB128CD", look(1), False, 1, set(), id="a poor read of its own plate"),
        pytest.param(1, "NEW1234", look(1), False, 1, {(OTHER_PLATE, False)}, id="unsure read"),
        pytest.param(1, None, look(1), False, 1, {(OTHER_PLATE, False)}, id="ends not seen"),
        pytest.param(5, "NEW1234", look(1), True, 3, {(OTHER_PLATE, False)}, id="a look-alike elsewhere"),
        pytest.param(None, None, look(1), True, 3, {(OTHER_PLATE, False)}, id="no bay"),
        pytest.param(1, "NEW1234", look(1, clear=False), True, 3, {(OTHER_PLATE, False)}, id="unclear match"),
        pytest.param(1, "AB123CD", look(3, clear=False), True, 1, {(OTHER_VEHICLE, False)}, id="unclear mismatch"),
        pytest.param(1, "AB123CD", look(1, blend=0.62), True, 1, {(OTHER_VEHICLE, False)}, id="middling wheels"),
        pytest.param(1, "AB123CD", look(1, kind="van"), True, 1, {(OTHER_VEHICLE, False)}, id="type alone"),
        pytest.param(1, "AB123CD", look(3), False, 3, {(OTHER_VEHICLE, False)}, id="unsure plate on a twin"),
    ],
)
def test_one_sighting_is_placed_and_raises_no_more_than_a_doubt(log, bay, plate, seen, sure, vehicle, findings):
    assert said(log, 100, bay, plate, seen, sure) == findings
    assert entries(log)[-1].vehicle == vehicle


@pytest.mark.parametrize("plate", ["NEW1234", "AB128CD", None])
def test_a_doubt_does_not_harden_by_being_repeated(log, plate):
    for stamp in (50, 100, 140):
        assert not any(firm for _, firm in said(log, stamp, 1, plate, look(1, clear=False)))


def test_a_misread_that_spells_a_neighbours_plate_accuses_no_one(log):
    log.add(sighting(4, 3, "AB128CD", look(3)))
    assert said(log, 100, 1, "AB128CD", look(1)) == {(OTHER_PLATE, False), (OTHER_VEHICLE, False)}


def test_a_first_read_that_was_wrong_gives_way_to_later_ones(log):
    for stamp in (50, 100):
        log.add(sighting(stamp, 1, "AB128CD", look(1)))
    assert said(log, 110, 9, "AB123CD", look(4)) == said(log, 120, 1, "AB128CD", look(1)) == set()


def test_a_double_is_set_free_when_the_first_vehicle_turns_up(log):
    assert said(log, 100, 1, "NEW1234", look(1)) == {(OTHER_PLATE, False)}
    log.add(sighting(110, 7, "AB123CD", look(1)))
    assert not any(firm for _, firm in said(log, 900, 4, "NEW1234", look(1)))
    assert entries(log)[-1].vehicle == 3


@pytest.mark.parametrize("stray", [(None, "AB123CD", look(1)), (None, None, look(1)), (1, None, Look())])
def test_a_sighting_that_places_no_one_spoils_nothing(log, stray):
    log.add(sighting(50, *stray))
    log.add(sighting(100, 1, "AB123CD", look(1)))
    assert said(log, 200, 1, None, look(1)) == {(OVERSTAY, False), (OTHER_PLATE, False)}


def test_a_bay_vouches_for_a_vehicle_only_while_it_is_recent_and_not_seen_elsewhere(log):
    assert said(log, 500, 2, "NEW1234", look(2)) == {(OTHER_PLATE, False)}
    log.add(sighting(50, 7, "AB123CD", look(1)))
    log.add(sighting(100, 1, None, look(1)))
    assert [entry.basis for entry in entries(log)[2:]] == ["new", "plate and wheels", "new"]


def test_an_overstay_is_raised_once_against_the_stays_first_sighting(log):
    assert said(log, 100, 1, "AB123CD", look(1)) == set()
    (finding,) = log.add(sighting(200, 1, "AB123CD", look(1)))
    assert (finding.kind, finding.firm, finding.earlier.sighting.stamp) == (OVERSTAY, False, 0)
    assert said(log, 300, 1, "AB123CD", look(1)) == set()


@pytest.mark.parametrize("between", [[], [(100, 5, "AB123CD", look(1))], [(100, 1, "NEW1234", look(3))]])
def test_two_visits_are_no_overstay(log, between):
    for seen in between:
        log.add(sighting(*seen))
    assert said(log, 200, 1, "AB123CD", look(1)) == set()


@pytest.mark.parametrize(("between", "is_in_doubt"), [(look(1), False), (look(3, clear=False), True)])
def test_an_overstay_says_when_any_sighting_of_it_was_in_doubt(log, between, is_in_doubt):
    log.add(sighting(100, 1, "AB123CD", between))
    (finding,) = log.add(sighting(200, 1, "AB123CD", look(1)))
    assert ("may not have been the same vehicle" in finding.reason) == is_in_doubt


def test_a_cloned_plate_stays_with_the_vehicle_that_had_it_first(log):
    assert said(log, 100, 4, "AB123CD", look(3)) == {(OTHER_VEHICLE, False)}
    assert said(log, 102, 5, "AB123CD", look(1)) == set()
    assert said(log, 200, 4, "AB123CD", look(3)) == set()
    assert [entry.vehicle for entry in entries(log)] == [1, 2, 3, 1, 3]


def test_a_plate_that_is_read_at_last_is_no_finding(log):
    assert said(log, 4, 3, None, look(3)) == said(log, 100, 3, "CC333CC", look(3)) == set()
    assert said(log, 110, 9, "CC333CC", look(4)) == {(OTHER_VEHICLE, False)}


def test_the_gallery_agrees_with_comparing_one_by_one():
    draw, gallery, known = random.Random(0), Gallery({}), {}

    def any_look():
        kind, paint = draw.choice(["van", "suv", None]), draw.choice([RED, (0, 0, 0)])
        return look(draw.randrange(4), paint, kind, blend=draw.uniform(0, 0.6))

    for _ in range(150):
        vehicle, asked = draw.randrange(1, 60), any_look()
        known[vehicle] = any_look()
        gallery.put(vehicle, known[vehicle])
        gallery.remove(gone := draw.randrange(1, 120))
        known.pop(gone, None)
        assert set(gallery.lookalikes(asked)) == {name for name, other in known.items() if compare(asked, other).same}


def test_a_misread_is_two_slips_or_a_piece():
    assert all(
        is_misread("AB123CD", other)
        for other in ("AB128CD", "AB23CD", "AB1234CD", "BA123CD", "ab-123 cd", "B12", "A8123")
    )
    assert not any(is_misread("AB123CD", other) for other in ("XY128CD", "XY12", None))


def test_a_sighting_that_arrives_twice_is_logged_once(log):
    twice = sighting(100, 1, None, look(1))
    assert log.add(twice) and not log.add(twice) and len(entries(log)) == 3


def test_a_sighting_survives_json():
    seen = sighting(1.5, 3, "AB123CD", look(1, RED, blend=0.3), pictures={"plate": b"\xff\xd8"})
    back = Sighting.from_record(json.loads(json.dumps(seen.record())))
    assert back.record() == seen.record() and np.allclose(back.look.signatures, seen.look.signatures, atol=1e-4)
    assert Sighting.from_record({"key": "a", "stamp": 1, "bay": 4}).bay == "4"


@pytest.mark.parametrize(
    "change",
    [
        {"stamp": float("nan")},
        {"key": ""},
        {"plate": ["A"]},
        {"plate": "A" * 300},
        {"plate": "\ud800"},
        {"colour": 'red"><script>'},
        {"pictures": {"plate": "not base 64"}},
        {"wheels": {"signatures": [1, 2]}},
    ],
)
def test_a_malformed_sighting_is_refused(change):
    with pytest.raises((KeyError, TypeError, ValueError)):
        Sighting.from_record(sighting(1, 1, "A", look(1)).record() | change)


_WRITER = """
import itertools, pathlib, sys
from kerbside import look, sighting
from lpr_agent.vehicles.log import PatrolLog
log = PatrolLog(pathlib.Path(sys.argv[1]))
for n in itertools.count(1):
    log.add(sighting(n, n % 7 + 1, f"AB{n % 9}CD{n % 9}", look(n % 5), pictures={"vehicle": bytes(50_000)}))
    print(n, flush=True)
"""


def test_every_committed_sighting_survives_kill_9(tmp_path):
    path = tmp_path / "log"
    script = f"import sys; sys.path[:0] = {[str(Path(__file__).parent), *sys.path]!r}\n{_WRITER}"
    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as writer:
        lines = [writer.stdout.readline() for _ in range(60)]
        writer.kill()
        committed = len(lines + writer.stdout.readlines())
    with PatrolLog(path, create=False) as log, log.reading() as store:
        kept = list(store.entries())
        assert len(kept) in (committed, committed + 1)
        assert all(len(store.pictures(entry)["vehicle"]) == 50_000 for entry in kept)


def test_a_failed_write_leaves_nothing_behind(log):
    with pytest.raises(LprError):
        log.add(sighting(50, 3, "CC333CC", look(3), pictures={"vehicle": None}))
    assert len(entries(log)) == 2
    assert said(log, 100, 9, "DD444DD", look(3)) == set()


def test_the_log_remembers_across_a_restart_and_sees_another_writer(log):
    with PatrolLog(log.path, RULES) as other:
        assert said(other, 100, 1, None, look(1)) == {(OTHER_PLATE, False)}
        other.add(sighting(101, 3, "CC333CC", look(3)))
    assert said(log, 102, 9, "DD444DD", look(3)) == {(OTHER_PLATE, False)}


def test_old_records_are_erased_from_the_disk_and_new_ones_stay(log, monkeypatch, capsys):
    later = time.time() + 40 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    log.add(sighting(100, 2, None, look(2)))
    assert main(["log", "drop", str(log.path), "--older-than", "30d"]) == 0
    assert "Dropped 2 " in capsys.readouterr().out
    assert not any(
        word in file.read_bytes() for file in log.path.parent.iterdir() for word in (b"AB123CD", b"first pic")
    )
    with log.reading() as store:
        assert [finding.earlier for finding in store.findings()] == [None]
    assert said(log, 110, 1, "AB123CD", look(5)) == set()
    assert main(["log", "report", str(log.path)]) == 0


def test_dropping_says_so_when_a_reader_keeps_the_records_on_the_disk(log, capsys):
    drop = ["log", "drop", str(log.path), "--older-than", "0s"]
    with log.reading() as store:
        assert len(list(store.entries())) == 2 and main(drop) == 1
    assert "not yet wiped" in capsys.readouterr().err and main(drop) == 0


def test_a_log_in_a_folder_that_cannot_be_written_can_be_read(log, monkeypatch):
    log.close()
    monkeypatch.setattr("os.access", lambda *_: False)
    with PatrolLog(log.path, create=False) as archived:
        assert len(entries(archived)) == 2 and list(log.path.parent.iterdir()) == [log.path]


@pytest.mark.parametrize("age", ["30", "3m", "-1d", "nan d"])
def test_an_unclear_age_erases_nothing(log, age):
    with pytest.raises(SystemExit, match="2"):
        main(["log", "drop", str(log.path), f"--older-than={age}"])
    assert len(entries(log)) == 2


def test_the_log_is_private_and_versioned(log):
    assert log.path.stat().st_mode & 0o077 == 0
    other = sqlite3.connect(log.path)
    assert other.execute("PRAGMA user_version").fetchone() == (1,)
    other.execute("PRAGMA user_version = 2")
    other.close()
    with pytest.raises(LprError, match="schema version 2"):
        PatrolLog(log.path)


@pytest.mark.parametrize("kind", ["text", "database"])
def test_someone_elses_file_is_refused_untouched(tmp_path, kind):
    path = tmp_path / "theirs"
    if kind == "text":
        path.write_text("my notes\n" * 50)
    else:
        sqlite3.connect(path).execute("CREATE TABLE sightings (bird)").connection.close()
    before = path.read_bytes()
    with pytest.raises(LprError, match=r"not a (database|patrol log)"):
        PatrolLog(path)
    assert path.read_bytes() == before


def test_asking_about_a_missing_log_makes_none(tmp_path, capsys):
    assert main(["log", "show", str(tmp_path / "typo")]) == 1
    assert "no patrol log" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_text_stays_text_in_the_csv_the_page_and_the_table(log, capsys):
    nasty = "=cmd|\"<script>'); DROP TABLE sightings; [/bold]\x1b[2J"
    log.add(dataclasses.replace(sighting(100, 1, nasty, look(1)), pictures={"vehicle": b"second picture"}))
    assert main(["log", "export", str(log.path)]) == 0
    assert [row["plate"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))] == [
        "AB123CD",
        "XY987ZW",
        f"'{nasty}",
    ]
    assert main(["log", "export", str(log.path), "--findings"]) == 0
    (row,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (row["kind"], row["earlier_plate"]) == (OTHER_PLATE, "AB123CD")
    assert main(["log", "show", str(log.path)]) == main(["log", "report", str(log.path)]) == 0
    assert "\x1b" not in capsys.readouterr().out
    page = log.path.with_suffix(".html").read_text()
    assert log.path.with_suffix(".html").stat().st_mode & 0o077 == 0
    assert "<script>" not in page and page.index("Zmlyc3QgcGljdHVyZ") < page.index("c2Vjb25kIHBpY3R1cm")
