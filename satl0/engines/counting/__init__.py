"""The engine `counting`."""
