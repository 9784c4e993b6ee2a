"""CaDiCaL and Kissat, through PySAT's compiled module alone.

`pysat.solvers` takes longer to import than a child process takes to start, and doubles the time to
load a clause. In the main thread it also lets Ctrl-C jump out of a search, which leaves the signal
blocked. Here Ctrl-C is Python's to handle, once the call has returned.
"""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, BinaryIO, Self

import pysolvers

CADICAL, KISSAT = "cadical300", "kissat404"
_CATCH_SIGNALS = False
_RESULTS = {1: True, -1: False, 0: None}


class CdclSolver:
    """`name` is PySAT's. Kissat takes one call of `solve`, with no assumptions and no proof."""

    def __init__(self, name: str, proof_descriptor: int | None = None) -> None:
        self._name = name
        self._handle = getattr(pysolvers, f"{name}_new")()
        self._proof: BinaryIO | None = None
        if proof_descriptor is not None:
            # PySAT wants a file that can be read as well, so a pipe has to be slipped under it.
            self._proof = open(os.devnull, "w+b")  # noqa: SIM115
            self._proof_stream = self._function("tracepr")(self._proof)
            os.dup2(proof_descriptor, self._proof.fileno())
        if name == CADICAL:
            self._function("set")("factor", 0)  # as PySAT does: it would add variables of its own
        self.add_clause = self._function("add_cl")

    def add_clauses(self, clauses: Iterable[list[int]]) -> None:
        add = self.add_clause
        for clause in clauses:
            add(clause)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> bool | None:
        """None if so many conflicts weren't enough."""
        if conflicts is not None:
            self._function("cbudget")(conflicts)
        arguments = () if self._name == KISSAT else (assumptions,)
        result = self._function("solve_lim")(*arguments, _CATCH_SIGNALS)
        if self._proof:
            pysolvers.flushpr(self._proof_stream)
        return _RESULTS[result]

    def model(self) -> list[int]:
        return self._function("model")() or []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._function("del")(*(() if self._name == KISSAT else (self._proof,)))

    def _function(self, name: str) -> Any:
        return partial(getattr(pysolvers, f"{self._name}_{name}"), self._handle)
