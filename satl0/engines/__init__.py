"""The ways to an answer that need no teacher. table.py lists them.

An engine that gives up says UNKNOWN, and never UNSAT. Its budget of work grows with the formula.
"""
