"""Learns vehicle types from folders of images."""
