"""Generated vehicles as a side camera sees them, drawn without Gazebo, and made-up sightings."""

import contextlib
import functools
import itertools
import math
import sqlite3
from pathlib import Path

import cv2
import numpy as np

from lpr_agent.arena.course_file import load_course
from lpr_agent.arena.street.plan import plan_rounds
from lpr_agent.arena.world import street as meshes
from lpr_agent.dice import Dice
from lpr_agent.fleet.faces import faces_of
from lpr_agent.fleet.viewpoint import Viewpoint
from lpr_agent.vehicles import InspectionSettings, Inspector, Look, Sighting

SIZE, FOCAL, PITCH = (1920, 680), 616, 7.5
_KEYS = itertools.count()


@functools.cache
def inspector():
    return Inspector(InspectionSettings(type_model="street"))


@functools.cache
def plan(seed=5, rounds=3):
    return plan_rounds(load_course("street"), seed, rounds)


def drive_past(row, step=0.8, first_bay=1):
    """Frames of a pass by parked vehicles in a row of bays, with their times. None is an empty bay."""
    bays = [
        [
            *meshes.sign_faces(number),
            *(faces_of(Dice(number), parked.design, meshes.shown_plate(parked)) if parked else ()),
        ]
        for number, parked in enumerate(row, first_bay)
    ]
    for index, x in enumerate(np.arange(-9, PITCH * (len(row) - 1) + 14, step)):
        frame = np.full((*SIZE[::-1], 3), (150, 140, 125), np.uint8)
        frame[420:] = (110, 100, 90)
        view = Viewpoint.aimed((x, 3.9, 1.2), -math.pi / 2, 0, 0).framed((FOCAL, FOCAL), np.divide(SIZE, 2))
        for place, faces in enumerate(bays):
            view.of_vehicle_at(PITCH * place, 0, False).draw(frame, faces, 0.8, np.zeros(3))
        yield cv2.GaussianBlur(frame, (3, 3), 0.5), 0.2 * index


def look(hubcap, paint=(0, 0, 0), kind="sedan", clear=True, blend=0.0, **more):
    """Each number is a hubcap like no other. `blend` turns it, by that share of a right angle, towards a stranger."""
    signature = np.cos(blend * np.pi / 2) * np.eye(64)[hubcap] + np.sin(blend * np.pi / 2) * np.eye(64)[63]
    fields = {"matcher": "made up", "oriented": True, "clear": clear} | more
    return Look(kind, np.array([signature] * 2, np.float32), np.array(paint, np.float32), **fields)


def sighting(stamp, bay, plate, seen, sure=True, **more):
    return Sighting(f"key {next(_KEYS)}", stamp, seen, bay and str(bay), plate, sure, "#336699", **more)


def said(log, *arguments, **more):
    """The kinds of finding that a made-up sighting raises, each with whether it is firm."""
    return {(finding.kind, finding.firm) for finding in log.add(sighting(*arguments, **more))}


def entries(log):
    with log.reading() as store:
        return list(store.entries())


def write_released_log(path):
    """AB123CD is in bay 1 at 0 s and, with its plate hidden, at 100 s. XY987ZW is in bay 2."""
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript((Path(__file__).parent / "data" / "released_log.sql").read_text())
    return path
