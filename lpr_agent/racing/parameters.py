"""Gathers each node's parameters from the course, the options and the user's file, and checks them all up front."""

import difflib
import functools
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from lpr_agent.errors import LprError
from lpr_agent.graph import EVERY_NODE, SIMULATOR
from lpr_agent.node_settings.wiring import BaseWiring
from lpr_agent.notices import warn
from lpr_agent.racing.parameter_files import Section, file_content, sections
from lpr_agent.resources import share_dir
from lpr_agent.settings import suggestion
from lpr_agent.yaml_files import load_yaml

_STAMPED = "enable_stamped_cmd_vel"
_MISSPELT = 0.8  # a name that is this like one of ours was meant for it
_warn_once = functools.cache(warn)  # a patrol reads its file more than once


def preset_path(name: str) -> Path:
    return share_dir() / "config" / "presets" / f"{name}.yaml"


class Parameters:
    def __init__(self, use_sim_time: bool = True, namespace: str = "", simulated: bool = True) -> None:
        """The agent's nodes are in `namespace`. The simulator's, if there is one, are in the root."""
        self.settings = {spec.name: spec.defaults() for spec in EVERY_NODE}
        self._use_sim_time = {spec.name: use_sim_time and spec.reads_clock for spec in EVERY_NODE}
        self._names = {node: {name for name, _, _ in each.parameters()} for node, each in self.settings.items()}
        self._namespaces = {spec.name: namespace for spec in EVERY_NODE if spec not in SIMULATOR}
        self._namespaces |= {spec.name: "" for spec in SIMULATOR if simulated}

    def update(self, node: str, values: Mapping[str, Any]) -> None:
        """The node `**` stands for all that have the parameter."""
        if node == "**":
            self.update_any(self.settings, values)
            return
        try:
            self.settings[node] = self.settings[node].updated(values)
        except LprError as error:
            raise LprError(f"{node}: {error}") from None
        if _STAMPED in values:  # a topic has one type, whichever of its nodes was told
            for other, settings in self.settings.items():
                if isinstance(settings, BaseWiring):
                    self.settings[other] = settings.updated({_STAMPED: values[_STAMPED]})

    def update_any(self, nodes: Collection[str], values: Mapping[str, Any]) -> None:
        """Gives each value to those of the nodes that have its parameter."""
        for node in nodes:
            if own := {name: value for name, value in values.items() if name in self._names[node]}:
                self.update(node, own)

    def update_from(self, document: Any) -> list[str]:
        """Takes a ROS parameter file's content. Returns what it holds for other nodes than ours."""
        left = []
        for section in sorted(sections(document or {}), key=lambda section: section.specificity):
            nodes = [node for node, namespace in self._namespaces.items() if section.reaches(namespace, node)]
            if not nodes:
                self._refuse_misspelt_node(section)
                left.append(section.name)
            elif section.is_for_any_node:
                left += self._foreign_parameters(section)
                self.update_any(nodes, section.values)
            else:
                self.update(section.node, section.values)
        return left

    def update_from_file(self, path: Path) -> None:
        document = load_yaml(path)
        try:
            left = self.update_from(document)
        except LprError as error:
            raise LprError(f"{path}: {error}") from None
        if left := [name for name in left if name.rpartition("/")[2] not in self.settings.keys() - self._namespaces]:
            _warn_once(f"{path}: passed over, as not for our nodes here: {', '.join(left)}")

    def values(self, node: str) -> dict[str, Any]:
        """As ROS takes them, which cannot carry an empty list."""
        listed = {name: value for name, _, value in self.settings[node].parameters() if value != ()}
        values = {name: list(value) if isinstance(value, tuple) else value for name, value in listed.items()}
        return {"use_sim_time": self._use_sim_time[node], **values}

    def write(self, path: Path, nodes: list[str], implied: Any = None) -> None:
        """Values that stand the same in the `implied` document are left out."""
        given = {section.node: section.values for section in sections(implied or {})}
        own = {
            node: {name: value for name, value in self.values(node).items() if given.get(node, {}).get(name) != value}
            for node in nodes
        }
        path.write_bytes(file_content(own))

    def _foreign_parameters(self, section: Section) -> list[str]:
        """A wildcard also reaches other people's nodes, so only a name that looks like one of ours is a mistake."""
        ours = sorted(set().union(*self._names.values()))
        foreign = [name for name in section.values if name not in ours]
        for name in foreign:
            if _looks_like(name, ours):
                remedy = "; if it is another node's, put it under that node's name"
                raise LprError(f"unknown parameter {name}{suggestion(name, ours)}{remedy}")
        return [name + suggestion(name, [full for full in ours if full.endswith(f".{name}")]) for name in foreign]

    def _refuse_misspelt_node(self, section: Section) -> None:
        """`my_lane_driver` is someone's own node, and so is one with a like name whose parameters are unlike ours."""
        for node in difflib.get_close_matches(section.node.lower(), self.settings, n=1, cutoff=_MISSPELT):
            is_own = set(node.split("_")) <= set(section.node.split("_"))
            if not is_own and (not section.values or any(_looks_like(n, self._names[node]) for n in section.values)):
                raise LprError(f"unknown node {section.node} (did you mean {node}?)")


def _looks_like(name: str, known: Collection[str]) -> bool:
    in_a_group = any(other.startswith(f"{name.partition('.')[0]}.") for other in known)
    return in_a_group or bool(difflib.get_close_matches(name.lower(), known, n=1, cutoff=_MISSPELT))
