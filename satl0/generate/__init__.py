"""Random instances and puzzles.

The same arguments and seed give the same formula, as long as NumPy's random streams stay the same.
"""
