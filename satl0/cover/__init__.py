"""Exact cover: a formula as such a problem, and its search and its counts."""
