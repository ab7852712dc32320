import pickle

import numpy as np
from alpr_scenes import alpr, drive_by, street

from lpr_agent.alpr import Plate, PlateTracker, TrackingSettings
from lpr_agent.alpr.reader import Reading
from lpr_agent.alpr.track import Track
from lpr_agent.detection.candidates import Detection
from lpr_agent.detection.geometry import corners_of

EMPTY = street(size=(480, 270))


def watch(frames, rate=10.0, **settings):
    """The passages given while the frames ran, and those given at the end."""
    tracker = PlateTracker(alpr(), TrackingSettings(**settings))
    return [
        passage for index, frame in enumerate(frames) for passage in tracker.update(frame, index / rate)
    ], tracker.finish()


def texts(*groups):
    return [passage.plate.text for group in groups for passage in group]


def test_a_passing_car_gives_one_event_with_its_best_crop():
    (passage,), at_the_end = watch(drive_by("KX 582 TR") + [EMPTY] * 4, patience_s=0.25)
    assert (passage.plate.text, at_the_end) == ("KX582TR", [])
    assert passage.first_s <= passage.best_s <= passage.last_s and passage.frames >= 8
    assert alpr().read_crop(passage.crop).text == "KX582TR"


def test_a_car_that_takes_anothers_place_is_another_car():
    frames = [street((text, 170, 150, 130), size=(480, 270)) for text in ("KX 582 TR", "MH 374 ZE") for _ in range(12)]
    assert texts(*watch(frames)) == ["KX582TR", "MH374ZE"]


def test_a_car_is_one_event_across_a_short_absence_and_two_across_a_long_one():
    frames = drive_by("KX 582 TR", 8) + [EMPTY] * 6 + drive_by("KX 582 TR", 8)
    assert texts(*watch(frames, patience_s=0.25)) == ["KX582TR"]
    assert texts(*watch(frames, patience_s=0.25, memory_s=0.2)) == ["KX582TR"] * 2


def test_a_parked_car_is_reported_once_without_waiting_for_it_to_leave():
    during, at_the_end = watch([street(("KX 582 TR", 170, 150, 130), size=(480, 270))] * 30, rate=1.0)
    assert (texts(during), at_the_end) == (["KX582TR"], [])


def test_an_event_comes_even_if_the_frames_stop():
    tracker = PlateTracker(alpr())
    tracker.update(street(("KX 582 TR", 170, 150, 130), size=(480, 270)), 0.0)
    assert (texts(tracker.wait(1.0)), texts(tracker.wait(2.0))) == ([], ["KX582TR"])


def test_a_clock_that_restarts_ends_the_tracks():
    tracker, frame = PlateTracker(alpr()), street(("KX 582 TR", 170, 150, 130), size=(480, 270))
    assert texts(*(tracker.update(frame, time_s) for time_s in (50.0, 50.1, 50.2, 0.0))) == ["KX582TR"]


def vote(track, text, confidence):
    found = Plate((text,), confidence, (0, 0, 40, 10), track.found.corners, 1.0)
    track.vote(Reading((text,), confidence, {(text,): confidence}), found, EMPTY)


def test_votes_outweigh_a_wrong_frame_and_one_clear_frame_outweighs_doubtful_ones():
    for reads in ([("AB12", 0.9), ("A812", 0.97), ("AB12", 0.9)], [("A812", 0.5)] * 6 + [("AB12", 0.99)]):
        track = Track(Detection(corners_of((0, 0, 40, 10)), 1.0), 0.0)
        for read in reads:
            vote(track, *read)
        rows, confidence = track.verdict()
        assert rows == ("AB12",) and 0.5 < confidence < 0.9


def test_a_track_stays_the_same_size_however_long_it_lives():
    track, sizes = Track(Detection(corners_of((0, 0, 40, 10)), 1.0), 0.0), []
    for index, confidence in enumerate(np.random.default_rng(0).uniform(0.1, 1, 2000).tolist()):
        vote(track, f"A{index:04d}", confidence)
        sizes.append(len(pickle.dumps(track)))
    assert sizes[-1] < 1.1 * sizes[100]
