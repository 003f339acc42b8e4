"""Choi and Lee, "Strategy for the accident diagnosis in sensor error states"."""
