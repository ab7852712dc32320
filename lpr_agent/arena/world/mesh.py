"""Triangle meshes, the solids they are built from, and their OBJ form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lpr_agent.geometry import Pose

Colour = Sequence[float]
# A face's brightness is AMBIENT plus its normal's share of SUN. That gives the competition's three panel greys.
AMBIENT = 0.4
SUN = np.array([0.388, -0.078, 0.6])
_PALETTE_SIDE = 128


@dataclass(frozen=True)
class Mesh:
    triangles: np.ndarray  # triangle, corner, xyz; anticlockwise from outside
    uvs: np.ndarray  # triangle, corner, uv
    texture: np.ndarray

    def obj(self) -> str:
        vertices, vertex_index = np.unique(self.triangles.reshape(-1, 3).round(4), axis=0, return_inverse=True)
        uvs, uv_index = np.unique(self.uvs.reshape(-1, 2).round(5), axis=0, return_inverse=True)
        corners = zip(vertex_index.reshape(-1, 3).tolist(), uv_index.reshape(-1, 3).tolist(), strict=True)
        lines = [f"v {x:g} {y:g} {z:g}" for x, y, z in vertices.tolist()]
        lines += [f"vt {u:g} {v:g}" for u, v in uvs.tolist()]
        lines += [f"vn {x:g} {y:g} {z:g}" for x, y, z in normals(self.triangles).round(2).tolist()]
        lines += [
            f"f {a + 1}/{p + 1}/{n} {b + 1}/{q + 1}/{n} {c + 1}/{r + 1}/{n}"
            for n, ((a, b, c), (p, q, r)) in enumerate(corners, 1)
        ]
        return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Solid:
    """Triangles of one colour each."""

    triangles: np.ndarray
    colours: np.ndarray

    def __add__(self, other: "Solid") -> "Solid":
        return Solid(np.concatenate([self.triangles, other.triangles]), np.concatenate([self.colours, other.colours]))

    def placed(self, pose: Pose) -> "Solid":
        return Solid(place(self.triangles, pose), self.colours)

    def lit(self, shade: Colour | None = None, sunlit: Colour | None = None) -> "Solid":
        """With the light painted in: each face is `shade`, plus its share of the sun times `sunlit`."""
        base = AMBIENT * self.colours if shade is None else np.array(shade)
        gain = self.colours if sunlit is None else np.array(sunlit)
        return Solid(self.triangles, np.clip(base + sunshine(normals(self.triangles))[:, None] * gain, 0, 255))

    def mesh(self) -> Mesh:
        """Each colour becomes one texel of a palette."""
        colours, index = np.unique(self.colours.round().astype(np.uint8), axis=0, return_inverse=True)
        palette = np.zeros((_PALETTE_SIDE**2, 3), np.uint8)
        palette[: len(colours)] = colours
        row, column = np.divmod(index.ravel(), _PALETTE_SIDE)
        uvs = np.stack([(column + 0.5) / _PALETTE_SIDE, 1 - (row + 0.5) / _PALETTE_SIDE], axis=1)
        return Mesh(self.triangles, np.repeat(uvs[:, None], 3, axis=1), palette.reshape(_PALETTE_SIDE, -1, 3))


def join(solids: Sequence[Solid]) -> Solid:
    return sum(solids[1:], solids[0])


def sunshine(face_normals: np.ndarray) -> np.ndarray:
    return np.maximum(face_normals @ SUN, 0.0)


def normals(triangles: np.ndarray) -> np.ndarray:
    cross = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return cross / np.maximum(np.linalg.norm(cross, axis=1, keepdims=True), 1e-12)


def place(points: np.ndarray, pose: Pose) -> np.ndarray:
    return np.concatenate([pose.to_world(points[..., :2]), points[..., 2:]], axis=-1)


def split(quads: np.ndarray) -> np.ndarray:
    """Two triangles for each quadrilateral."""
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def loft(rings: np.ndarray, colour: Colour) -> Solid:
    """The closed surface through a stack of rings, each anticlockwise as seen from the last."""
    low, high = rings[:-1], rings[1:]
    sides = split(np.stack([low, np.roll(low, -1, axis=1), np.roll(high, -1, axis=1), high], axis=2).reshape(-1, 4, 3))
    fan = np.array([[0, i, i + 1] for i in range(1, rings.shape[1] - 1)])
    triangles = np.concatenate([sides, rings[-1][fan], rings[0][fan[:, ::-1]]])
    triangles = triangles[np.linalg.norm(normals(triangles), axis=1) > 0.5]  # a ring may shrink to a point
    return Solid(triangles, np.tile(np.array(colour, float), (len(triangles), 1)))


def block(
    x: tuple[float, float],
    y: tuple[float, float],
    z: tuple[float, float],
    colour: Colour,
    top_x: tuple[float, float] | None = None,
) -> Solid:
    """A box, or a wedge if its top spans other x than its bottom."""
    rings = [
        [(back, y[0], height), (front, y[0], height), (front, y[1], height), (back, y[1], height)]
        for (back, front), height in ((x, z[0]), (top_x or x, z[1]))
    ]
    return loft(np.array(rings), colour)


def tube(centres: Sequence[Sequence[float]], radii: Sequence[float], colour: Colour, sides: int = 6) -> Solid:
    """A limb through the centres, with rings square to its overall direction."""
    path = np.array(centres, float)
    axis = (path[-1] - path[0]) / np.linalg.norm(path[-1] - path[0])
    across = np.cross(axis, (1, 0, 0) if abs(axis[0]) < 0.9 else (0, 1, 0))
    across /= np.linalg.norm(across)
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    circle = np.cos(angles) * across + np.sin(angles) * np.cross(axis, across)
    return loft(path[:, None] + np.array(radii)[:, None, None] * circle, colour)


def blob(centre: Sequence[float], radius: float, half_height: float, colour: Colour, sides: int = 7) -> Solid:
    """A faceted ball, flattened or stretched."""
    centres = [(centre[0], centre[1], centre[2] + half_height * level) for level in (-1, -0.6, 0.1, 0.75, 1)]
    return tube(centres, [0.0, 0.8 * radius, radius, 0.65 * radius, 0.0], colour, sides)
