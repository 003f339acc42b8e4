"""The instructor station, lessons, and a class's results."""
