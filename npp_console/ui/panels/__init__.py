"""The main window's own panels."""
