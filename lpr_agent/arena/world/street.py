"""The street's meshes: each round's parked vehicles, and the bays' signs."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from lpr_agent.arena.course import STREET_SCALE, Course, ParkingBay
from lpr_agent.arena.street.plan import Parked, Street
from lpr_agent.arena.world.mesh import Mesh, normals, place, sunshine
from lpr_agent.dice import Dice
from lpr_agent.fleet.faces import Face, faces_of, sheet
from lpr_agent.geometry import Pose
from lpr_agent.training.alpr import typefaces

Placed = tuple[Face, Pose]

_ATLAS_WIDTH, _PADDING = 4096, 2
# In a vehicle's metres, from the middle of its bay. The sign clears the tallest roof, as the side camera sees it.
_SIGN_SIZE, _SIGN_TOP, _SIGN_BEHIND = (1.3, 0.32), 3.62, 1.25
_SIGN_FONT = typefaces.PLATE_FONTS / "GL-Nummernschild-Mtl.ttf"
_AMBIENT, _SUN_SHARE = 0.72, 0.45  # a hazy day
_SHADOW, _POST, _MUD = (44, 42, 40), (120, 124, 128), (96, 78, 56)


def parked_vehicles(course: Course, street: Street) -> Mesh:
    return _mesh([part for bay in course.parking if bay.number in street for part in _vehicle(bay, street[bay.number])])


def _vehicle(bay: ParkingBay, parked: Parked) -> list[Placed]:
    dice, design = Dice(parked.stance), parked.design
    x, y = bay.pose.to_world(np.array([dice.spread(0.03), dice.spread(0.012)])).tolist()
    pose = Pose(x, y, bay.pose.yaw + dice.spread(0.03) + math.pi * dice.chance(0.3))
    faces = faces_of(dice, design, shown_plate(parked))
    corner = (-design.length / 2, design.width / 2, 0.02)
    shadow = sheet(_plain(_SHADOW), corner, (design.length, 0, 0), (0, -design.width, 0))
    return [(face, pose) for face in (*faces, shadow)]


def shown_plate(parked: Parked) -> np.ndarray:
    """A hidden plate is caked with mud, all but its rim."""
    picture = parked.plate.picture.copy()
    if parked.hidden:
        inside = picture[2:-2, 3:-3]
        inside[:] = Dice(parked.vehicle).clouds(inside.shape[1], inside.shape[0], 9)[..., None] / 128 * _MUD
    return picture


def signs(course: Course) -> Mesh:
    return _mesh([(face, bay.pose) for bay in course.parking for face in sign_faces(bay.number)])


def sign_faces(number: int) -> list[Face]:
    width, height = _SIGN_SIZE
    ink = cv2.resize(typefaces.lettering(_SIGN_FONT, f"BAY {number:02}", 60), (140, 28), interpolation=cv2.INTER_AREA)
    board = cv2.copyMakeBorder(255 - ink, 5, 5, 9, 9, cv2.BORDER_CONSTANT, value=(255,))
    picture = cv2.cvtColor(cv2.copyMakeBorder(board, 2, 2, 2, 2, cv2.BORDER_CONSTANT), cv2.COLOR_GRAY2RGB)
    return [
        sheet(picture, (width / 2, -_SIGN_BEHIND, _SIGN_TOP), (-width, 0, 0), (0, 0, -height)),
        sheet(_plain(_POST), (0.04, -_SIGN_BEHIND, _SIGN_TOP - height), (-0.08, 0, 0), (0, 0, height - _SIGN_TOP)),
    ]


def _plain(colour: tuple[int, int, int]) -> np.ndarray:
    return np.full((2, 2, 3), colour, np.uint8)


def _lit(face: Face, pose: Pose) -> Face:
    """With only the part of its picture that it shows, and the light painted in."""
    (left, top), (right, bottom) = (
        face.outline.min(axis=0).clip(0).astype(int),
        np.ceil(face.outline.max(axis=0)).astype(int),
    )
    light = _AMBIENT + _SUN_SHARE * float(sunshine(place(face.normal, Pose(yaw=pose.yaw))))
    picture = cv2.convertScaleAbs(face.picture[top:bottom, left:right], alpha=light)
    shift = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
    return Face(picture, face.outline - (left, top), face.frame @ shift, face.normal)


def _mesh(parts: Sequence[Placed]) -> Mesh:
    parts = [(_lit(face, pose), pose) for face, pose in parts]
    atlas, origins = _atlas([face.picture for face, _ in parts])
    triangles, uvs = [], []
    for (face, pose), origin in zip(parts, origins, strict=True):
        fan = np.array([[0, corner, corner + 1] for corner in range(1, len(face.outline) - 1)])
        backwards = normals(face.corners[fan]) @ face.normal < 0
        fan[backwards] = fan[backwards, ::-1]
        triangles.append(place(STREET_SCALE * face.corners[fan], pose))
        uvs.append((face.outline[fan] + origin) / atlas.shape[1::-1] * (1, -1) + (0, 1))
    return Mesh(np.concatenate(triangles), np.concatenate(uvs), atlas)


def _atlas(pictures: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """All the pictures on shelves in one, the tallest first, and where each one's top left is."""
    shelves, origins, left, top = list[np.ndarray](), np.zeros((len(pictures), 2)), _ATLAS_WIDTH, 0
    for index, picture in sorted(enumerate(pictures), key=lambda entry: -len(entry[1])):
        padded = cv2.copyMakeBorder(picture, _PADDING, _PADDING, _PADDING, _PADDING, cv2.BORDER_REPLICATE)
        height, width = padded.shape[:2]
        if left + width > _ATLAS_WIDTH:
            left, top = 0, sum(map(len, shelves))
            shelves.append(np.zeros((height, _ATLAS_WIDTH, 3), np.uint8))
        shelves[-1][:height, left : left + width] = padded
        origins[index], left = (left + _PADDING, top + _PADDING), left + width
    return np.concatenate(shelves), origins
