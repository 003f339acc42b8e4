"""The control panel, made from the plant's own list of controls."""
