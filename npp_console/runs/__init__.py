"""Runs: reading, resampling and writing them, live feeds, and instrument errors."""
