"""Where the package's configuration, models and worlds are."""

from functools import cache
from pathlib import Path

from lpr_agent.errors import LprError


@cache
def share_dir() -> Path:
    """The checkout's root when run from source, else share/lpr_agent of the pip or colcon prefix."""
    package = Path(__file__).resolve().parent
    for folder in (package.parent, *(prefix / "share" / "lpr_agent" for prefix in package.parents)):
        if (folder / "models").is_dir() and (folder / "package.xml").is_file():
            return folder
    raise LprError(f"no share/lpr_agent folder above {package}: reinstall the package")
