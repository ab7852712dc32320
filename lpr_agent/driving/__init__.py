"""From camera frames to speed and steering, and the route over the junction graph."""
