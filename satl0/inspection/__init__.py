"""The text and the figures of `satl0 inspect`."""
