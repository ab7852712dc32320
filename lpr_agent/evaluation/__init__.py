"""Benchmarks and accuracy measurements."""
