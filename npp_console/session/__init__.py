"""A source joined to diagnosis and guidance: playback, seeking and reports."""
