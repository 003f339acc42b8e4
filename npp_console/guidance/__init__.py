"""Alarms, safety functions, and which procedure applies."""
