"""`satl0.Solver`. Easy calls load no NumPy, so modules that need it are imported where used."""
