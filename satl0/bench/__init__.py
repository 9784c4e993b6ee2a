"""Benchmark runs, their scores and their reports.

`suite` plans a job for each instance, repeat and solver. `job` prepares its input, `measure` and
`launch` run it as a process, and `judging` turns its output into a `record`. `store` keeps the
records, and `growth` adds to a stored set. `score` and `report` work from the records alone.
"""
