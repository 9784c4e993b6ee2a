"""What an engine claims, and the evidence that it offers."""
