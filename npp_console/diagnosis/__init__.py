"""Readings in, verdict and sensor health out."""
