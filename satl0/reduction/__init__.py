"""From formulas to 1-in-3, to plain CNF and to linear systems, and the way back."""
