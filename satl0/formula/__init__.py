"""Formulas as flat arrays, and DIMACS in and out."""
