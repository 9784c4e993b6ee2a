"""The ways to an answer that need no teacher."""
