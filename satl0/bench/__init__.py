"""Benchmark runs, their scores and their reports."""
