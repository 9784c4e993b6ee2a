"""Minimal cores of unsatisfiable formulas."""
