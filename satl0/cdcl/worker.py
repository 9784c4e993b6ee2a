"""One search in a child process. This imports no NumPy, to start quickly."""

from collections.abc import Iterator

from satl0.cdcl.adapter import CdclSolver
from satl0.runtime.packing import Packed, unpack


def search(
    name: str, clauses: Packed, proof_descriptor: int | None = None
) -> Iterator[list[int] | None]:
    """The true variables, if there is a model. Binary DRAT goes to the descriptor, if given."""
    solver = CdclSolver(name, proof_descriptor)  # never freed, since the process is killed
    solver.add_clauses(unpack(clauses))
    if (is_satisfiable := solver.solve()) is None:
        raise RuntimeError(f"{name} stopped without an answer")
    yield solver.true_variables() if is_satisfiable else None


def search_in_steps(
    name: str, clauses: Packed, conflicts: int
) -> Iterator[tuple[bool, list[int] | None]]:
    """At once, and after each so many conflicts: whether it has ended, and what `search` gives."""
    yield False, None
    solver = CdclSolver(name)
    solver.add_clauses(unpack(clauses))
    while (is_satisfiable := solver.solve(conflicts=conflicts)) is None:
        yield False, None
    yield True, solver.true_variables() if is_satisfiable else None
