"""Deadlines, and work that runs in a thread or a child process and can be cancelled."""
