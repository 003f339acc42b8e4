"""Stacked trends on one time axis."""
