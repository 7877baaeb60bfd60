"""Measurements at the size of the paper. Run each with `python -m benchmarks.NAME`."""
