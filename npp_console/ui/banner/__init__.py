"""The banner: what to do, what is happening, and which sensors not to believe."""
