"""Training sessions: tasks, scoring, records and debriefs."""
