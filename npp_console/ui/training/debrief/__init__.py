"""A finished drill, replayed with the truth revealed."""
