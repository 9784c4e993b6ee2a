"""The child process of the CDCL engine. Imports no NumPy, to start quickly.

A budget is only for `solve_limited`: after one, False from `solve` can also mean that it ran out.
"""

import os
from array import array
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import pysolvers
from pysat.solvers import Solver

from satl0.base.packing import Packed, unpack

SOLVER = "cadical300"
_LISTING_SOLVER = "cadical153"  # its overhead for each call is under half as large
_LITERALS_IN_A_BATCH = 4096  # sending each small model alone would take longer than finding it
_CONFLICTS_IN_A_MOMENT = 200  # a few milliseconds
_MODELS_IN_A_REGION = 1000  # more blocking clauses slow each solve; fewer mean more splitting


class _Region(NamedTuple):
    fixed: list[int]  # literals
    free: list[int]  # the places in a model of the other variables that tell models apart
    blocking: list[list[int]]  # over those, a clause for each model that was found in it


def search(clauses: Packed, proof_descriptor: int | None) -> Iterator[list[int] | bool]:
    """The true variables, or else False. A binary DRAT proof goes to the descriptor, if given."""
    solver = Solver(name=SOLVER, with_proof=proof_descriptor is not None)
    if proof_descriptor is not None:
        os.dup2(proof_descriptor, solver.solver.prfile.fileno())
    solver.append_formula(unpack(clauses))
    if solver.solve():
        yield [literal for literal in solver.get_model() if literal > 0]
        return
    if proof_descriptor is not None:
        pysolvers.flushpr(solver.solver.prfp)
    yield False


def each_batch(
    clauses: Packed, distinct_on: list[int], own: int, variables: int
) -> Iterator[tuple[int, bytes] | bool]:
    """A number of models and their literals, again and again, then False."""
    models, literals = 0, array("i")
    for model in each_model(clauses, distinct_on, variables):
        if model is not None:
            models += 1
            literals.extend(model[:own])
        if models and (model is None or len(literals) >= _LITERALS_IN_A_BATCH):
            yield models, literals.tobytes()
            models, literals = 0, array("i")
    if models:
        yield models, literals.tobytes()
    yield False


def each_model(
    clauses: Packed, distinct_on: list[int], variables: int
) -> Iterator[list[int] | None]:
    """All models that differ at these places, and None whenever the next may take a while.

    A blocking clause for every model would fill the memory and slow the solver. So the models are
    listed by regions, in each of which some literals are fixed. A region's clauses hang on a
    variable that switches them off, and once it is exhausted, one clause blocks all of it.
    """
    solver, switches = Solver(name=_LISTING_SOLVER), count(variables + 1)
    solver.append_formula(unpack(clauses))
    regions = [_Region([], distinct_on, [])]
    while regions:
        region, switch = regions.pop(), next(switches)
        fixed, free, blocking = region
        solver.append_formula([literal, -switch] for literal in fixed)
        solver.append_formula([*clause, -switch] for clause in blocking)
        while len(blocking) < _MODELS_IN_A_REGION:
            solver.conf_budget(_CONFLICTS_IN_A_MOMENT)
            while (found := solver.solve_limited([switch])) is None:
                yield None  # a budget holds for one call
            if not found:
                break
            yield (model := solver.get_model())
            blocking.append(clause := [-model[place] for place in free])
            solver.add_clause([*clause, -switch])
        solver.add_clause([-switch])
        if len(blocking) < _MODELS_IN_A_REGION:
            solver.add_clause([-literal for literal in fixed])
        else:
            regions += _split(region)


def _split(region: _Region) -> tuple[_Region, _Region]:
    """The region, and a narrow one inside it that takes over about half of its models."""
    fixed, free, blocking = region
    # For each variable, in how many more models it has one value than the other.
    lead = [abs(sum(column) // column[0]) for column in zip(*blocking, strict=True)]
    halving = min(range(len(free)), key=lead.__getitem__)
    narrowing = {halving, *(column for column, by in enumerate(lead) if by == len(blocking))}
    varying = [column for column in range(len(free)) if column not in narrowing]
    example = blocking[-1]
    inside = (clause for clause in blocking if clause[halving] == example[halving])
    outside = [clause for clause in blocking if clause[halving] != example[halving]]
    return _Region(fixed, free, outside), _Region(
        fixed + [-example[column] for column in sorted(narrowing)],
        [free[column] for column in varying],
        [[clause[column] for column in varying] for clause in inside],
    )
