"""Live accident diagnosis and operator training for pressurized water reactors."""
