"""The npp-console command."""
