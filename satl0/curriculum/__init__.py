"""The teacher: trees of problem classes around a known solution."""
