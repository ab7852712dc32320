"""Finds, reads and votes on the panels of the course's parked cars. Images are RGB uint8."""
