"""What a plant is: its sensors, events, alarms and procedures, all read from data files."""
