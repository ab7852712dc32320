import re

import numpy as np
import pytest
import shapely
import yaml

from lpr_agent.arena.briefing import briefing
from lpr_agent.arena.course_file import course_path, load_course
from lpr_agent.arena.layout import Layout
from lpr_agent.errors import LprError
from lpr_agent.resources import share_dir

CLASSIC = yaml.safe_load(course_path("classic").read_text())
QUADRANTS = [(1, 1), (-1, 1), (-1, -1), (1, -1)]


def octagon(long, short):
    return shapely.MultiPoint(
        [np.multiply(p, q) for p in ((long, short), (short, long)) for q in QUADRANTS]
    ).convex_hull


def test_the_classic_road_is_the_competitions(classic):
    xs = [0.24, 0.98, 1.12, 1.12, 1.00, 0.86, 0.74, 0.74, 0.60, 0.24, 0.12, 0.12]
    ys = [1.12, 1.12, 0.98, 0.24, 0.12, 0.12, 0.24, 0.60, 0.74, 0.74, 0.86, 1.00]
    blocks = [shapely.Polygon(np.column_stack([xs, ys]) * quadrant) for quadrant in QUADRANTS]
    bays = [shapely.box(0.47 * x, 0.94 * y, 0.77 * x, 1.12 * y) for x, y in QUADRANTS]
    bays += [shapely.box(0.94 * side, -0.77 * side, 1.12 * side, -0.47 * side) for side in (1, -1)]
    bays += [shapely.box(0.32 * side, -0.15, 0.5 * side, 0.15) for side in (1, -1)]
    road = (octagon(1.36, 1.22) - shapely.union_all(blocks) - octagon(0.5, 0.36)) | shapely.union_all(bays)
    assert Layout(classic).road.symmetric_difference(road).area < 1e-4


def test_a_crosswalk_has_five_stripes_between_two_bars(classic):
    layout, crosswalk = Layout(classic), classic.crosswalks[0]
    assert sorted(round(stripe.centroid.x, 3) for stripe in layout.stripes(crosswalk)) == [1.16, 1.2, 1.24, 1.28, 1.32]
    assert layout.stop_bars(crosswalk)[0].bounds == pytest.approx((1.14, 0.43, 1.34, 0.45))


def test_a_rounded_bend_keeps_the_lanes_width():
    lanes = Layout(load_course("large")).lanes
    diagonal = shapely.LineString([(1.8, -1.15), (2.6, -1.95)])
    assert lanes.intersection(diagonal).length == pytest.approx(0.264 + 0.02, abs=0.003)


def test_the_briefing_is_a_graph_and_not_a_map(classic):
    graph = briefing(classic).graph
    assert "outer_south@0 outer_east@270 2.5 lap" in graph["roads"]
    assert "inner_south@180 inner_west@270 1.2 traffic" in graph["roads"]
    assert "7 inner_south@180 0.9 right" in graph["bays"]
    assert graph["start"] == "inner_south@270 0.2 270"
    assert set(graph) == {"roads", "bays", "start"}


def test_the_documented_example_is_a_course(tmp_path):
    example = re.findall(r"```yaml\n(.*?)```", (share_dir() / "docs" / "courses.md").read_text(), re.DOTALL)[0]
    (tmp_path / "mine.yaml").write_text(example)
    assert len(load_course(str(tmp_path / "mine.yaml")).bays) == 3


def bays(**change):
    return [CLASSIC["bays"][0] | change, *CLASSIC["bays"][1:]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lane_widht": 0.3}, "'lane_widht' was unexpected"),
        ({"start": None}, "'start' is a required property"),
        ({"size": [3.1, float("nan")]}, "is not a place"),
        ({"size": [2.5, 3.1]}, "at (1.24, -1.24) runs into a wall"),
        ({"bays": bays(facing="wets")}, "bays, entry 1, facing: 'wets' is not one of"),
        ({"bays": bays(number=2)}, "2 have the number 2"),
        ({"bays": bays(facing="north")}, "bay 1 at (-0.62, -1.03) does not face along"),
        ({"bays": bays(at=[-0.62, -0.98])}, "is 0.26 from the middle of its road, and must be 0.21"),
        ({"bays": bays(car=[-0.62, -1.2])}, "the car of bay 1 at (-0.62, -1.2) stands outside its bay"),
        ({"bays": bays(at=[0, 0.41], car=[0, 0.41], facing="east")}, "reaches bay 1 without meeting traffic head on"),
        ({"roads": [["outer_suoth", "inner_south"]]}, "no junction is named outer_suoth (did you mean outer_south?)"),
        ({"roads": CLASSIC["roads"][:-1]}, "joins 2 roads"),
        (
            {"roads": [*CLASSIC["roads"], ["inner_south", "inner_north"], ["inner_east", "inner_west"]]},
            "comes too near",
        ),
        ({"crosswalks": [{"at": [1.24, 0.2]}]}, "the crosswalk at (1.24, 0.2) is within 0.51 of a junction"),
        ({"crosswalks": [{"at": [1.24, -0.62]}]}, "has a car, a tree or a wall in its pedestrian's way"),
        ({"scenery": [{"kind": "tree", "at": [[1.24, 1]]}]}, "the tree at (1.24, 1) stands on the road"),
        ({"truck": ["inner_south", "inner_west", "inner_north", "inner_east"]}, "leaves the lane"),
        ({"truck": [[-0.4, -1.24], [0.4, -1.24], [0.1, -1.23]]}, "drives on the outer ring"),
        ({"truck": [[-0.3, -0.62], [0.3, -0.62], [0.1, -0.61]]}, "must drive round a block"),
        ({"start": {"at": [0, -0.85], "facing": float("nan")}}, "has no heading"),
        ({"start": {"at": [0.3, -0.9], "facing": "south"}}, "the start at (0.3, -0.9)"),
    ],
)
def test_a_bad_course_is_refused_with_the_place_and_the_cause(course_file, changes, message):
    with pytest.raises(LprError, match=re.escape(message)) as refusal:
        load_course(course_file(**changes))
    assert "course.yaml" in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a course"),
        (b"size: [3, 3\nroads:", "line 2"),
        (b"size: [3, 3]\nsize: [4, 4]", "line 2: size is given twice"),
        (b"\x89PNG\x00\xff", "not UTF-8"),
        (b"#" * 2_000_000, "larger than the limit"),
    ],
    ids=["empty", "unclosed", "repeated", "binary", "huge"],
)
def test_a_file_that_is_no_course_is_refused(tmp_path, content, message):
    (tmp_path / "bad.yaml").write_bytes(content)
    with pytest.raises(LprError, match=message):
        load_course(str(tmp_path / "bad.yaml"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_course_saved_on_windows_is_the_same(tmp_path, classic, encoding):
    text = course_path("classic").read_text().replace("\n", "\r\n").replace("0.22", "22e-2").replace("-0.85", "-.85")
    (tmp_path / "saved.yaml").write_bytes(text.encode(encoding))
    assert briefing(load_course(str(tmp_path / "saved.yaml"))) == briefing(classic)


@pytest.mark.parametrize("seed", range(30))
def test_a_damaged_course_is_either_drivable_or_refused_in_one_line(course_file, seed):
    rng = np.random.default_rng(seed)

    def damaged(value):
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items()}
        if isinstance(value, list):
            return [damaged(item) for item in value if rng.random() > 0.003]
        return round(value + rng.normal(0, 0.3), 2) if isinstance(value, float) and rng.random() < 0.015 else value

    try:
        assert Layout(load_course(course_file(**damaged(CLASSIC)))).road.is_valid
    except LprError as refusal:
        assert "\n" not in str(refusal)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"loop": [[-1.7, -1.2], [1.7, -1.2], [1.7, -0.9], [-1.7, -0.9]]}, "comes too near itself"),
        ({"start": {"at": [-1.4, -1.2], "facing": "east"}}, "the start at (-1.4, -1.2) is within 0.75 of a bend"),
        ({"start": {"at": [-0.8, -1.2], "facing": "west"}}, "reaches bay 1"),
        ({"roads": [["a", "b"]]}, "either a loop, or junctions and roads"),
        ({"bays": [{"number": 1, "at": [0.7, -1.4], "facing": "west"}]}, "and must be 0.28"),
    ],
)
def test_a_bad_loop_is_refused(tmp_path, changes, message):
    (tmp_path / "loop.yaml").write_text(yaml.safe_dump(yaml.safe_load(course_path("tape").read_text()) | changes))
    with pytest.raises(LprError, match=re.escape(message)):
        load_course(str(tmp_path / "loop.yaml"))


def test_a_loop_is_the_same_whichever_way_its_corners_are_listed(tmp_path):
    document = yaml.safe_load(course_path("tape").read_text())
    (tmp_path / "loop.yaml").write_text(
        yaml.safe_dump(document | {"loop": [*document["loop"][::-1], document["loop"][-1]]})
    )
    ours, shipped = (load_course(name).roads[0].centre.points for name in (str(tmp_path / "loop.yaml"), "tape"))
    assert ours == pytest.approx(shipped)
