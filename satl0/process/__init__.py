"""Deadlines, and child processes that die with their parent."""
