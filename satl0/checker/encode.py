"""Load a formula into a PySAT solver, by an encoding that is the checker's own.

A child process imports this, so it must not import NumPy.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from pysat.solvers import Solver

_WIDEST_PAIRWISE = 8


def load(
    solver: Solver, clauses: Iterable[list[int]], exactly_one: Iterable[list[int]], variables: int
) -> None:
    solver.append_formula(clauses)
    solver.append_formula(_encoded(exactly_one, variables))


def _encoded(exactly_one: Iterable[list[int]], variables: int) -> Iterator[Sequence[int]]:
    for literals in exactly_one:
        yield literals
        # Commander encoding: a fresh variable speaks for each group, until few are left.
        while len(literals) > _WIDEST_PAIRWISE:
            groups = [literals[i : i + 4] for i in range(0, len(literals), 4)]
            literals = list(range(variables + 1, variables + 1 + len(groups)))
            variables += len(groups)
            for commander, group in zip(literals, groups, strict=True):
                yield from _at_most_one([*group, -commander])
        yield from _at_most_one(literals)


def _at_most_one(literals: list[int]) -> Iterator[Sequence[int]]:
    return combinations([-literal for literal in literals], 2)
