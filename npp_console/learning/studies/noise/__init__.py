"""Shin, Kim and Lee, "Abnormal state diagnosis model tolerant to noise in plant data"."""
