"""Live feeds, and their recordings."""
