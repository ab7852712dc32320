"""Generated vehicles, which stand in the street course and teach the vehicle networks. Lengths are real metres."""
