"""The simulation's clock."""

PHYSICS_STEP_MS = 6
FRAME_PERIOD_MS = 66  # Gazebo rounds the camera's 15 Hz down to whole milliseconds
