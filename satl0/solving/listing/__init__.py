"""More models than one: lists, streams and counts."""
