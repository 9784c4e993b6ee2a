"""Other people's solvers that have a Python package, each given its best form of a formula.

`table` lists them, and `forms` writes their input, untimed. The timed process is `driver` with one
of the files named after a solver. Those never import satl0, whose start-up is not theirs to pay,
and the harness never imports them: some versions of OR-Tools and highspy can't share a process.
"""
