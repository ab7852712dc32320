"""Gathers each node's parameters from the course, the options and the user's file, and checks them all up front."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from lpr_agent.errors import LprError
from lpr_agent.graph import EVERY_NODE
from lpr_agent.node_settings.wiring import BaseWiring
from lpr_agent.resources import share_dir
from lpr_agent.settings import flatten, suggestion
from lpr_agent.yaml_files import load_yaml

_SECTION = "ros__parameters"
_WILDCARDS = ("**", "*")
_MAX_DEPTH = 8
_STAMPED = "enable_stamped_cmd_vel"


def preset_path(name: str) -> Path:
    return share_dir() / "config" / "presets" / f"{name}.yaml"


class Parameters:
    def __init__(self, use_sim_time: bool = True) -> None:
        self.settings = {spec.name: spec.defaults() for spec in EVERY_NODE}
        self._use_sim_time = {spec.name: use_sim_time and spec.reads_clock for spec in EVERY_NODE}

    def update(self, node: str, values: Mapping[str, Any]) -> None:
        values = {name: value for name, value in values.items() if name != "use_sim_time"}  # the way of running sets it
        if node in _WILDCARDS:
            self.update_any(list(self.settings), values)
        elif node not in self.settings:
            raise LprError(f"unknown node {node}{suggestion(node, list(self.settings))}")
        else:
            try:
                self.settings[node] = self.settings[node].updated(values)
            except LprError as error:
                raise LprError(f"{node}: {error}") from None
            if _STAMPED in values:  # a topic has one type, whichever of its nodes was told
                for other, settings in self.settings.items():
                    if isinstance(settings, BaseWiring):
                        self.settings[other] = settings.updated({_STAMPED: values[_STAMPED]})

    def update_any(self, nodes: list[str], values: Mapping[str, Any]) -> None:
        """Gives each value to those of the nodes that have its parameter."""
        known = {node: [name for name, _, _ in self.settings[node].parameters()] for node in nodes}
        for name, value in values.items():
            owners = [node for node in nodes if name in known[node]]
            if not owners:
                raise LprError(f"unknown parameter {name}{suggestion(name, [n for ns in known.values() for n in ns])}")
            for node in owners:
                self.update(node, {name: value})

    def update_from(self, document: Any) -> None:
        """Takes a ROS parameter file's content. A node's own section overrides the wildcard's."""
        for node, values in sorted(_sections(document or {}, ""), key=lambda section: section[0] not in _WILDCARDS):
            self.update(node, values)

    def update_from_file(self, path: Path) -> None:
        document = load_yaml(path)
        try:
            self.update_from(document)
        except LprError as error:
            raise LprError(f"{path}: {error}") from None

    def values(self, node: str) -> dict[str, Any]:
        """As ROS takes them, which cannot carry an empty list."""
        listed = {name: value for name, _, value in self.settings[node].parameters() if value != ()}
        values = {name: list(value) if isinstance(value, tuple) else value for name, value in listed.items()}
        return {"use_sim_time": self._use_sim_time[node], **values}

    def write(self, path: Path, nodes: list[str], implied: Any = None) -> None:
        """Values that stand the same in the `implied` document are left out."""
        document = {f"/**/{node}": {_SECTION: self.values(node)} for node in nodes}
        for node, given in _sections(implied or {}, ""):
            if section := document.get(f"/**/{node}"):
                section[_SECTION] = {
                    name: value for name, value in section[_SECTION].items() if given.get(name) != value
                }
        style: dict[str, Any] = {"sort_keys": False, "default_flow_style": None, "width": 120, "allow_unicode": True}
        path.write_bytes(yaml.dump(document, Dumper=_RosDumper, encoding="utf-8", **style))


class _RosDumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.Node:
        """ROS takes an unquoted y, n or 1e3 for something other than text."""
        plain = len(text) > 5 and text.lstrip("/*").replace(".", "_").isidentifier() and text.lower() != "infinity"
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if plain else '"')

    def ignore_aliases(self, data: Any) -> bool:
        return True


_RosDumper.add_representer(str, _RosDumper.represent_text)


def _sections(document: Any, name: str, depth: int = 0) -> Iterator[tuple[str, dict[str, Any]]]:
    if not isinstance(document, dict) or depth > _MAX_DEPTH or (_SECTION in document and not name):
        place = f"{name} is not" if name else "nothing is"
        raise LprError(f"{place} under a node's name and `{_SECTION}:`")
    for key, content in document.items():
        if key == _SECTION:
            if not isinstance(content or {}, dict):
                raise LprError(f"{_SECTION} must hold names with values")
            yield name.rsplit("/", 1)[-1], dict(flatten(content or {}))
        else:
            yield from _sections(content, str(key), depth + 1)
