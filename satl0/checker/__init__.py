"""Independent checks of models and refutations, on the formula as it was read.

A fault in an engine must not be able to hide itself. So this package has its own PySAT solvers and
its own encoding into clauses, and it and the engines import nothing from each other. They share
only `formula`, `proof`, `runtime` and `base`, which import-linter enforces. Code that repeats an
engine's is deliberate. `verify.py` is the place to start, and `rules/` specifies certificates.
"""
