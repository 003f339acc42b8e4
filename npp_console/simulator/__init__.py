"""The built-in three-loop plant: physics, controls, malfunctions and scenarios."""
