"""The one adapter to `pysolvers`, PySAT's private compiled module.

`pysat.solvers` doubles a child's time to start and the time to load a clause. In the main thread it
also lets Ctrl-C jump out of a call, which ruins the solver and leaves the signal blocked. Here
Ctrl-C is Python's to handle, once the call has returned.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar

import pysolvers

if TYPE_CHECKING:
    from satl0.runtime.turns import Turns

T = TypeVar("T")

CADICAL, KISSAT = "cadical300", "kissat404"
MINISAT, MINICARD, MINISAT_GH = "minisat22", "minicard", "minisatgh"
ENDLESS = 2**60  # conflicts or propagations
NO_ROOM_FOR_A_PROOF = (
    "cannot keep the proof in a temporary file: {}; set TMPDIR to a folder with more room"
)
_CATCH_SIGNALS, _RELEASE_THE_GIL = False, True
_RESULTS = {1: True, -1: False, 0: None}


class _Functions(dict[str, Any]):
    """The functions of one new solver, each looked up when it is first needed."""

    def __init__(self, prefix: str) -> None:
        self._prefix, self._handle = prefix, getattr(pysolvers, f"{prefix}_new")()

    def __missing__(self, name: str) -> Any:
        self[name] = partial(getattr(pysolvers, f"{self._prefix}_{name}"), self._handle)
        return self[name]


class _Solver:
    """What all the solvers share. `name` is the prefix of their functions in `pysolvers`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._call = _Functions(name)
        self.add_clause = self._call["add_cl"]

    def add_clauses(self, clauses: Iterable[list[int]]) -> None:
        add = self.add_clause
        for clause in clauses:
            add(clause)

    def set_phases(self, literals: list[int]) -> None:
        self._call["setphases"](literals)

    def model(self) -> list[int]:
        return self._call["model"]() or []

    def true_variables(self) -> list[int]:
        return [literal for literal in self.model() if literal > 0]

    def count_clauses(self) -> int:
        return self._call["nof_cls"]()

    def statistics(self) -> dict[str, int]:
        return self._call["acc_stats"]()

    def close(self) -> None:
        """Free the solver. It must not be used again."""
        self._call["del"]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class CdclSolver(_Solver):
    """A CaDiCaL, or Kissat, which takes one call of `solve` with no assumptions and no proof."""

    def __init__(self, name: str, proof_descriptor: int | None = None) -> None:
        super().__init__(name)
        self._assumptions: list[int] = []
        self._proof: IO[bytes] | None = None
        if proof_descriptor is not None:
            # PySAT wants a file that can be read as well, so open one and then point its
            # descriptor at the pipe.
            self.trace(placeholder := open(os.devnull, "w+b"))  # noqa: SIM115
            os.dup2(proof_descriptor, placeholder.fileno())
        if name == CADICAL:
            self.configure(factor=False)  # as PySAT does: it would add variables of its own

    def trace(self, file: IO[bytes]) -> None:
        """Write the proof to the file. This must come before the first clause."""
        self._proof, self._proof_stream = file, self._call["tracepr"](file)

    def flush_proof(self) -> None:
        pysolvers.flushpr(self._proof_stream)

    def configure(self, /, **options: int) -> None:
        """A version of CaDiCaL ignores the options that it lacks."""
        for option, value in options.items():
            self._call["set"](option, value)

    def set_phases(self, literals: list[int]) -> None:
        self.configure(lucky=False)  # it would try other phases first
        super().set_phases(literals)

    def solve(
        self,
        assumptions: Sequence[int] = (),
        conflicts: int | None = None,
        decisions: int | None = None,
    ) -> bool | None:
        """None if so many conflicts, or so many decisions, weren't enough."""
        if decisions is not None:
            self._call["dbudget"](decisions)
        if conflicts is not None:
            self._call["cbudget"](conflicts)
        self._assumptions = _distinct(assumptions)
        arguments = () if self.name == KISSAT else (self._assumptions,)
        result = self._call["solve_lim"](*arguments, _CATCH_SIGNALS)
        if self._proof:
            self.flush_proof()
        return _RESULTS[result]

    def core(self) -> list[int]:
        return self._call["core"](self._assumptions) or []

    def close(self) -> None:
        self._call["del"](*(() if self.name == KISSAT else (self._proof,)))


class MiniSat(_Solver):
    """MiniSat and its kin. They need no child process, since they look at an interrupt and at their
    budgets before each decision."""

    def add_at_most(self, literals: list[int], bound: int) -> bool:
        """Only Minicard has such constraints. Like `add_clause`, it gives False on a conflict."""
        return self._call["add_am"](literals, bound)

    def solve(
        self, assumptions: Sequence[int], conflicts: int = ENDLESS, propagations: int = ENDLESS
    ) -> bool | None:
        """None if it was interrupted, or if a budget ran out. Both budgets must be positive."""
        self._call["cbudget"](conflicts)
        self._call["pbudget"](propagations)
        return self._call["solve_lim"](_distinct(assumptions), _CATCH_SIGNALS, _RELEASE_THE_GIL)

    def core(self) -> list[int]:
        return self._call["core"]() or []

    def propagate(
        self, assumptions: Sequence[int], phase_saving: int = 0
    ) -> tuple[bool, list[int]]:
        holds, implied = self._call["propagate"](
            _distinct(assumptions), phase_saving, _CATCH_SIGNALS
        )
        return bool(holds), implied

    def in_background(self, search: Callable[[], T]) -> "Turns[T]":
        """A call that uses `solve`. However it ends, the solver is then at rest, and usable."""
        from satl0.runtime.background import in_background  # a child process starts without it

        try:
            return (yield from in_background(search, self._call["interrupt"]))
        finally:
            self._call["clearint"]()


def family_of(name: str, families: Iterable[str]) -> str:
    """Which of these attributes of PySAT's `SolverNames` has the name."""
    from pysat.solvers import NoSuchSolverError, SolverNames

    for family in families:
        if str(name).lower() in getattr(SolverNames, family, ()):
            return family
    raise NoSuchSolverError(f"PySAT has no solver named {name!r}")


def first_name(family: str) -> str:
    """A name for this attribute of PySAT's `SolverNames`."""
    from pysat.solvers import SolverNames

    return getattr(SolverNames, family, (family,))[0]


def _distinct(assumptions: Sequence[int]) -> list[int]:
    """PySAT forbids repeated assumptions: some solvers write past an array on them."""
    return [*dict.fromkeys(assumptions)]
