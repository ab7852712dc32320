"""ROS's parameter file format: its sections, the nodes that each reaches, and text that ROS reads back the same."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from lpr_agent.errors import LprError
from lpr_agent.settings import flatten

_VALUES = "ros__parameters"
_MAX_DEPTH = 8
_WILDCARDS = {"**": r"(?:/\w+)*", "*": r"/\w+"}
# Every ROS node has these. The way of running sets them.
_BUILT_IN = ("use_sim_time", "start_type_description_service", "qos_overrides")


@dataclass(frozen=True)
class Section:
    name: str  # as the file has it, with nested keys joined
    values: dict[str, Any]

    @property
    def node(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def is_for_any_node(self) -> bool:
        return self.node in _WILDCARDS

    @property
    def specificity(self) -> tuple[bool, int]:
        """Of two sections that reach a node, the one with the greater wins."""
        return not self.is_for_any_node, sum(part not in _WILDCARDS for part in self.name.split("/") if part)

    def reaches(self, namespace: str, node: str) -> bool:
        """As in ROS. A name with no leading slash also counts from the node's namespace, as in Nav2's launch files."""
        pattern = "".join(_WILDCARDS.get(part, f"/{re.escape(part)}") for part in self.name.split("/") if part)
        names = [f"/{namespace.strip('/')}/{node}".replace("//", "/"), *([f"/{node}"] if self.name[0] != "/" else [])]
        return any(re.fullmatch(pattern, name) for name in names)


def sections(document: Any, name: str = "", depth: int = 0) -> Iterator[Section]:
    if not isinstance(document, dict) or depth > _MAX_DEPTH or (_VALUES in document and not name):
        place = f"{name.rpartition('/')[2]} is not" if name else "nothing is"
        raise LprError(f"{place} under a node's name and `{_VALUES}:`")
    for key, content in document.items():
        if key != _VALUES and re.fullmatch(r"ros_*param(eter)?s?", str(key)):
            raise LprError(f"{name} has {key!r} (did you mean {_VALUES}?)")
        if key != _VALUES:
            yield from sections(content, f"{name}/{key}" if name else str(key), depth + 1)
        elif isinstance(content or {}, dict):
            values = flatten(content or {})
            yield Section(name, {full: value for full, value in values if full.partition(".")[0] not in _BUILT_IN})
        else:
            raise LprError(f"{_VALUES} must hold names with values")


def file_content(values_by_node: Mapping[str, Mapping[str, Any]]) -> bytes:
    """Its sections reach their nodes in any namespace."""
    document = {f"/**/{node}": {_VALUES: values} for node, values in values_by_node.items()}
    style: dict[str, Any] = {"sort_keys": False, "default_flow_style": None, "width": 120, "allow_unicode": True}
    return yaml.dump(document, Dumper=_RosDumper, encoding="utf-8", **style)


class _RosDumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.Node:
        """ROS takes an unquoted y, n or 1e3 for something other than text."""
        plain = len(text) > 5 and text.lstrip("/*").replace(".", "_").isidentifier() and text.lower() != "infinity"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if plain else '"')

    def ignore_aliases(self, data: Any) -> bool:
        return True


_RosDumper.add_representer(str, _RosDumper.represent_text)
