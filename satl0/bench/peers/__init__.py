"""Other people's solvers that have a Python package, each given its best form of a formula.

`table` lists them, and `forms` writes their input, untimed. The timed process is `driver` with an
adapter, which is one of the files named after a solver. Its solve time covers loading the rows into
the solver and the search. A peer's version is that of its package.

The driver and the adapters never import satl0, so that a peer isn't timed on satl0's start-up. The
harness never imports the adapters, since some versions of OR-Tools and highspy can't share a
process.
"""
