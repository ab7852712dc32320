"""Crosswalks, pedestrians and vehicles, and the gate that holds the robot for them."""
