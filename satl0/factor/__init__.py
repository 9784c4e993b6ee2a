"""Sparse factorisation Y = XZ. Knows no SAT."""
