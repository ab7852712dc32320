"""A folder of side views: images, and a labels.csv with one row a wheel."""

import dataclasses
import math
from pathlib import Path

from lpr_agent.detection.geometry import Box
from lpr_agent.errors import LprError
from lpr_agent.media import name_unlabelled
from lpr_agent.tables import read_table

CORNERS = ("x1", "y1", "x2", "y2")
VEHICLE_CORNERS = tuple(f"parts_{name}" for name in CORNERS)


@dataclasses.dataclass(frozen=True)
class SideView:
    path: Path
    wheels: list[Box]
    box: Box | None  # the vehicle's
    vehicle: str  # names the vehicle, where several images show the same one


def read_side_views(folder: Path) -> list[SideView]:
    path, header = folder / "labels.csv", ("file", *CORNERS)
    if not path.is_file():
        raise LprError(
            f"{folder} has no labels.csv: it needs the columns {','.join(header)}, with a row for each wheel"
        )
    views: dict[str, SideView] = {}
    for line, row in read_table(path, lambda columns: set(header) <= columns, ",".join(header)):
        place, name = f"{path}, line {line}", row.get("file", "").replace("\\", "/")
        if not name:
            raise LprError(f"{place}: no file is named")
        box = _box(row, VEHICLE_CORNERS, place) if any(map(row.get, VEHICLE_CORNERS)) else None
        view = views.setdefault(name, SideView(folder / name, [], box, row.get("vehicle") or name))
        view.wheels.append(_box(row, CORNERS, place))
    if not views:
        raise LprError(f"{path} lists no images")
    name_unlabelled(folder, (view.path for view in views.values()))
    return list(views.values())


def _box(row: dict[str, str], columns: tuple[str, ...], place: str) -> Box:
    cells = [row.get(column, "") for column in columns]
    problem = LprError(
        f"{place}: {','.join(columns)} must be a box's left, top, right and bottom, such as 12.5, not {cells}"
    )
    try:
        left, top, right, bottom = map(float, cells)
    except ValueError:
        raise problem from None
    if not (math.isfinite(left + top + right + bottom) and left < right and top < bottom):
        raise problem
    return left, top, right - left, bottom - top
