"""Writes a self-contained world folder for a course and a seed."""

import re
from dataclasses import dataclass
from pathlib import Path

import jinja2
import numpy as np

from lpr_agent.arena import seeds
from lpr_agent.arena.conditions import BEAM, CONDITIONS, FOG_COLOUR
from lpr_agent.arena.course import PARKED_SIZE, PEDESTRIAN_SIZE, SCENERY_SIZES, TRUCK_SIZE, WALL_HEIGHT, Course
from lpr_agent.arena.layout import Layout
from lpr_agent.arena.robot import ROBOTS, rendered_lens, robot_model
from lpr_agent.arena.street.plan import plan_rounds
from lpr_agent.arena.traffic import TRUCK, schedules
from lpr_agent.arena.world import figures, indoors, street, surfaces
from lpr_agent.arena.world.mesh import AMBIENT, SUN, Mesh, join
from lpr_agent.encoding import encode
from lpr_agent.geometry import Pose
from lpr_agent.vision.lens import Lens

WORLD_NAME = "course"
# These give a texture's exact colours, and render in software far faster than physically based materials.
SHADERS = {"painted.vert": "vert.j2", "sunlit.vert": "vert.j2", "sharp.frag": "frag.j2", "soft.frag": "frag.j2"}
_OUT_OF_SIGHT_Z = -100  # where the vehicles of the other rounds wait


@dataclass(frozen=True)
class Body:
    name: str
    pose: Pose
    size: tuple[float, float, float]
    look: str = ""


def build_world(
    course: Course,
    seed: int,
    traffic: str,
    robot: str,
    conditions: str,
    folder: Path,
    rounds: int = 1,
    real_time_factor: float = 1.0,
) -> Path:
    """Returns the SDF file, which refers to the other files by relative paths."""
    art = np.random.default_rng(0)  # the scenery looks the same for every seed
    plates = seeds.plates(course, seed)
    light: dict[int, np.ndarray | float] = {
        bay.number: indoors.light(bay.car.position, course.size) if course.taped else 1.0 for bay in course.bays
    }
    solids = [figures.parked_car(bay, light[bay.number]) for bay in course.bays]
    solids += [figures.scenery(item, art) for item in course.scenery]
    painted = {
        **({"props": join(solids).mesh()} if solids else {}),
        "ground": surfaces.ground(Layout(course)),
        "walls": surfaces.walls(course, art),
        "sky": surfaces.sky(course),
        **({"signs": street.signs(course)} if course.parking else {}),
        **{f"panel_{bay.number}": surfaces.panel(bay, plates[bay.number], light[bay.number]) for bay in course.bays},
    }
    sunlit = {
        "pedestrian": figures.pedestrian().mesh(),
        TRUCK: figures.truck().mesh(),
    }
    parked = _rounds(course, seed, rounds) if course.parking else {}
    assets = folder / "assets"
    assets.mkdir(parents=True, exist_ok=True)
    for name, mesh in (painted | sunlit | parked).items():
        _write_mesh(mesh, assets / name)

    actors = [
        Body(name, schedule.pose(0.0), *((TRUCK_SIZE, TRUCK) if name == TRUCK else (PEDESTRIAN_SIZE, "pedestrian")))
        for name, schedule in schedules(course, seed, traffic).items()
    ]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: f"{value:.6g}" if isinstance(value, float) else value,
    )
    model = robot_model(robot).read_text()
    lighting = {
        "sun": SUN.tolist(),
        "ambient": AMBIENT,
        "beam": BEAM,
        "fog_colour": FOG_COLOUR,
        "spread": _spread(rendered_lens(robot)),
    }
    weather = None if conditions == "day" else CONDITIONS[conditions]
    for name, template in SHADERS.items():
        shader = templates.get_template(template).render(name=name, weather=weather, **lighting)
        (assets / name).write_text(shader)
    world = folder / "world.sdf"
    world.write_text(
        templates.get_template("world.sdf.j2").render(
            name=WORLD_NAME,
            real_time_factor=real_time_factor,
            step=ROBOTS[robot].physics_step_ms / 1000,
            pose_rate=round(1000 / ROBOTS[robot].frame_period_ms + 0.06, 1),  # just quick enough for every frame
            painted=painted,
            rounds=list(parked),
            out_of_sight=_OUT_OF_SIGHT_Z,
            obstacles=_obstacles(course),
            actors=actors,
            start=course.start,
            robot=re.findall(r"<model [^>]*>\n(.*)\n *</model>", model, re.DOTALL)[0],
        )
    )
    return world


def _rounds(course: Course, seed: int, rounds: int) -> dict[str, Mesh]:
    streets = plan_rounds(course, seed, rounds).rounds
    return {f"round_{number}": street.parked_vehicles(course, each) for number, each in enumerate(streets, 1)}


def _spread(lens: Lens) -> tuple[float, float]:
    """The tangents of half the camera's fields of view."""
    return round(lens.size[0] / 2 / lens.focal[0], 4), round(lens.size[1] / 2 / lens.focal[1], 4)


def _write_mesh(mesh: Mesh, stem: Path) -> None:
    stem.with_suffix(".obj").write_text(mesh.obj())
    stem.with_suffix(".png").write_bytes(encode(mesh.texture, ".png"))


def _obstacles(course: Course) -> list[Body]:
    width, depth = course.size
    thickness = 0.1
    bodies = [Body(f"car_{bay.number}", bay.car, bay.car_size) for bay in course.bays]
    bodies += [Body(f"parked_{bay.number}", bay.pose, PARKED_SIZE) for bay in course.parking]
    for index, item in enumerate(course.scenery):
        shape = "box" if item.kind == "decoy" else "cylinder"
        bodies.append(Body(f"{item.kind}_{index}", item.pose, SCENERY_SIZES[item.kind], shape))
    for name, side in (("east", 1), ("west", -1)):
        bodies.append(Body(f"wall_{name}", Pose(x=side * (width + thickness) / 2), (thickness, depth, WALL_HEIGHT)))
    for name, side in (("north", 1), ("south", -1)):
        bodies.append(Body(f"wall_{name}", Pose(y=side * (depth + thickness) / 2), (width, thickness, WALL_HEIGHT)))
    return bodies
