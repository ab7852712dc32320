"""Measures whether training on night or rain images makes plate detectors better in those conditions."""
