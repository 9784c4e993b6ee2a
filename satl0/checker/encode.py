"""Load a formula into a PySAT solver, by an encoding that is the checker's own.

A child process imports this, so it must not import NumPy, and knows the kinds by their names.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, count

from pysat.solvers import Solver

_WIDEST_PAIRWISE = 8  # 28 pairs; wider rows take fewer clauses with commanders
_COMMANDED = 4  # literals for each commander, which keeps its own pairs few

Clauses = Iterable[Sequence[int]]


def load(solver: Solver, kind: str, rows: Iterable[list[int]], fresh: Iterator[int]) -> None:
    """Add one block. `fresh` gives the numbers of new variables: see `fresh_variables`."""
    if kind not in _ENCODINGS:
        raise NotImplementedError(f"the checker has no encoding of {kind}")
    solver.append_formula(_ENCODINGS[kind](rows, fresh))


def fresh_variables(variables: int) -> Iterator[int]:
    return count(variables + 1)


def _clauses(rows: Iterable[list[int]], _fresh: Iterator[int]) -> Clauses:
    return rows


def _exactly_one(rows: Iterable[list[int]], fresh: Iterator[int]) -> Clauses:
    for literals in rows:
        yield literals
        # Commander encoding: a fresh variable speaks for each group, until few are left.
        while len(literals) > _WIDEST_PAIRWISE:
            groups = [literals[i : i + _COMMANDED] for i in range(0, len(literals), _COMMANDED)]
            literals = [next(fresh) for _ in groups]
            for commander, group in zip(literals, groups, strict=True):
                yield from _at_most_one([*group, -commander])
        yield from _at_most_one(literals)


def _at_most_one(literals: list[int]) -> Clauses:
    return combinations([-literal for literal in literals], 2)


_ENCODINGS: dict[str, Callable[[Iterable[list[int]], Iterator[int]], Clauses]] = {
    "CLAUSE": _clauses,
    "EXACTLY_ONE": _exactly_one,
}
