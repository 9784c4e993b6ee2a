"""Load a formula into a PySAT solver, by an encoding that is the checker's own.

A child process imports this, so it must not import NumPy.
"""

from collections.abc import Iterable
from itertools import combinations

from pysat.solvers import Solver

_WIDEST_PAIRWISE = 8


def load(
    solver: Solver, clauses: Iterable[list[int]], exactly_one: Iterable[list[int]], variables: int
) -> None:
    for clause in clauses:
        solver.add_clause(clause)
    for literals in exactly_one:
        solver.add_clause(literals)
        # Commander encoding: a fresh variable speaks for each group, until few are left.
        while len(literals) > _WIDEST_PAIRWISE:
            groups = [literals[i : i + 4] for i in range(0, len(literals), 4)]
            literals = list(range(variables + 1, variables + 1 + len(groups)))
            variables += len(groups)
            for commander, group in zip(literals, groups, strict=True):
                _at_most_one(solver, [*group, -commander])
        _at_most_one(solver, literals)


def _at_most_one(solver: Solver, literals: list[int]) -> None:
    for first, second in combinations(literals, 2):
        solver.add_clause([-first, -second])
