"""Reads the YAML files that users write."""

import re
from pathlib import Path
from typing import Any

import yaml

from lpr_agent.errors import LprError

MAX_BYTES = 1_000_000


class _StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Refuses a repeated key, which YAML would let silently replace the first."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


# YAML 1.1 takes 1e-3 and -.5 for text; ROS, and the people who type them, take them for numbers.
_StrictLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*[eE][-+]?\d+|\.\d+([eE][-+]?\d+)?)$"), list("-+.0123456789")
)


def load_yaml(path: Path) -> Any:
    if not path.is_file():
        raise LprError(f"{path}: no such file")
    if path.stat().st_size > MAX_BYTES:
        raise LprError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    try:
        return yaml.load(path.read_bytes(), _StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise LprError(f"{path}{line}: {error.problem}") from None
    except yaml.YAMLError:
        raise LprError(f"{path}: not UTF-8 or UTF-16 text") from None
    except (RecursionError, ValueError) as error:
        raise LprError(f"{path}: not valid YAML: {error}") from None
