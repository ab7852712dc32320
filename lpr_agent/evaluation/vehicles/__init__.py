"""Measures the vehicle type cascade."""
