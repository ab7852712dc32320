"""Measures the ALPR: on any labelled folder, and in the benchmark beside its peers."""
