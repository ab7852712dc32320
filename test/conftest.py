import pytest
import yaml

from lpr_agent.arena.course_file import course_path, load_course


@pytest.fixture(scope="session")
def classic():
    return load_course("classic")


@pytest.fixture
def course_file(tmp_path):
    """Writes the classic course with some keys replaced, or removed if given as None."""

    def write(**changes):
        document = yaml.safe_load(course_path("classic").read_text()) | changes
        path = tmp_path / "course.yaml"
        path.write_text(yaml.safe_dump({key: value for key, value in document.items() if value is not None}))
        return str(path)

    return write
