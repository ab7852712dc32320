"""What driving and hazard detection share: the camera, and the ground as it looks through it."""
