"""Getting a physical robot going from its recordings: calibration and replay."""
