"""The driver's dead reckoning in; the same on TF out."""

import sys
from typing import Any

from nav_msgs.msg import Odometry
from tf2_ros import TransformBroadcaster

from lpr_agent.node_settings.moving import TfBroadcasterSettings
from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.messages import to_transform


class TfBroadcaster(SettingsNode[TfBroadcasterSettings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("tf_broadcaster", TfBroadcasterSettings(), **options)
        self._broadcaster = TransformBroadcaster(self)
        self.create_subscription(Odometry, "lane/odometry", self._on_odometry, 10)

    def _on_odometry(self, odometry: Odometry) -> None:
        self._broadcaster.sendTransform(to_transform(odometry, inverse=self.settings.below_base))


def main() -> int:
    return spin(TfBroadcaster)


if __name__ == "__main__":
    sys.exit(main())
