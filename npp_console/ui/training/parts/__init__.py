"""Widgets that several training windows share."""
