"""All models, from a solver in a child process. This imports no NumPy, to start quickly."""

from array import array
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from satl0.cdcl.adapter import CdclSolver
from satl0.runtime.packing import Packed, unpack

_LISTING_SOLVER = "cadical153"  # a call costs it under half of what it costs the newer CaDiCaL
_LITERALS_IN_A_BATCH = 4096  # sending each small model alone would take longer than finding it
_CONFLICTS_IN_A_MOMENT = 200  # a few milliseconds
_MODELS_IN_A_REGION = 1000  # more blocking clauses slow each solve; fewer mean more splitting


class _Region(NamedTuple):
    fixed: list[int]  # literals
    free: list[int]  # the places in a model of the other variables that tell models apart
    blocking: list[list[int]]  # over those, a clause for each model that was found in it


def each_batch(
    clauses: Packed, distinct_on: list[int], own: int, variables: int
) -> Iterator[tuple[int, bytes] | None]:
    """A number of models and their literals, again and again, then None."""
    models, literals = 0, array("i")
    for model in distinct_models(clauses, distinct_on, variables):
        if model is not None:
            models += 1
            literals.extend(model[:own])
        if models and (model is None or len(literals) >= _LITERALS_IN_A_BATCH):
            yield models, literals.tobytes()
            models, literals = 0, array("i")
    if models:
        yield models, literals.tobytes()
    yield None


def distinct_models(
    clauses: Packed, distinct_on: list[int], variables: int
) -> Iterator[list[int] | None]:
    """All models that differ at these places, and None whenever the next may take a while.

    A blocking clause for every model would fill the memory and slow the solver. So the models are
    listed by regions, in each of which some literals are fixed. A region's blocking clauses share
    a variable that can switch them off. Once the region is exhausted, one clause blocks all of it.
    """
    switches, regions = count(variables + 1), [_Region([], distinct_on, [])]
    with CdclSolver(_LISTING_SOLVER) as solver:
        solver.add_clauses(unpack(clauses))
        while regions:
            region = regions.pop()
            yield from _models_in(region, solver, next(switches))
            if len(region.blocking) < _MODELS_IN_A_REGION:
                solver.add_clause([-literal for literal in region.fixed])
            else:
                regions += _split(region)


def _models_in(region: _Region, solver: CdclSolver, switch: int) -> Iterator[list[int] | None]:
    """Until the region is exhausted or full. Its list of blocking clauses grows."""
    fixed, free, blocking = region
    solver.add_clauses([literal, -switch] for literal in fixed)
    solver.add_clauses([*clause, -switch] for clause in blocking)
    while len(blocking) < _MODELS_IN_A_REGION:
        found = solver.solve([switch], _CONFLICTS_IN_A_MOMENT)
        if found is None:
            yield None
            found = solver.solve([switch])
        if not found:
            break
        yield (model := solver.model())
        blocking.append(clause := [-model[place] for place in free])
        solver.add_clause([*clause, -switch])
    solver.add_clause([-switch])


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
