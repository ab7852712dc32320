"""The ALPR's plates in as JSON; the same out as vision_msgs."""

import sys
from typing import Any

from builtin_interfaces.msg import Time
from std_msgs.msg import Header
from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesis, ObjectHypothesisWithPose

from lpr_agent.nodes.base import SettingsNode, spin
from lpr_agent.nodes.messages import subscribe_to_json
from lpr_agent.settings import Settings


class DetectionPublisher(SettingsNode[Settings]):
    def __init__(self, **options: Any) -> None:
        super().__init__("detection_publisher", Settings(), **options)
        self._detections = self.create_publisher(Detection2DArray, "alpr/detections", 10)
        subscribe_to_json(self, "alpr/plates", self._on_plates, 10)

    def _on_plates(self, found: dict[str, Any]) -> None:
        stamp, frame = found["header"]["stamp"], str(found["header"]["frame_id"])
        header = Header(stamp=Time(sec=int(stamp["sec"]), nanosec=int(stamp["nanosec"])), frame_id=frame)
        detections = [_detection(plate, header) for plate in (*found["plates"], *found["unread"])]
        self._detections.publish(Detection2DArray(header=header, detections=detections))


def _detection(plate: dict[str, Any], header: Header) -> Detection2D:
    """The class is the plate's text. That of an unread plate is empty, with a score of 0."""
    read = ObjectHypothesis(class_id=str(plate.get("text", "")), score=float(plate.get("confidence", 0.0)))
    detection = Detection2D(header=header, results=[ObjectHypothesisWithPose(hypothesis=read)])
    left, top, width, height = map(float, plate["box"])
    detection.bbox.center.position.x, detection.bbox.center.position.y = left + width / 2, top + height / 2
    detection.bbox.size_x, detection.bbox.size_y = width, height
    return detection


def main() -> int:
    return spin(DetectionPublisher)


if __name__ == "__main__":
    sys.exit(main())
