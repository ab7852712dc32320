"""A guest of a race that keeps every message of some JSON topics."""

from typing import Any

from lpr_agent.nodes.base import SettingsNode
from lpr_agent.nodes.messages import subscribe_to_json
from lpr_agent.settings import Settings


class Listener(SettingsNode[Settings]):
    def __init__(self, heard: dict[str, list[dict[str, Any]]], **options: Any) -> None:
        """`heard` has a list to fill for each topic."""
        super().__init__("listener", Settings(), **options)
        for topic, messages in heard.items():
            subscribe_to_json(self, topic, messages.append, 100)
