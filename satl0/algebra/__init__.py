"""Exact and geometric work on 0/1 systems: peeling, elimination and projections."""
