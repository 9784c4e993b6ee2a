"""The child process of the CDCL engine. Imports no NumPy, to start quickly."""

from array import array
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from satl0.cdcl.adapter import CdclSolver
from satl0.cdcl.short_steps import avoid_long_steps, fitting_conflicts
from satl0.runtime.packing import Packed, unpack

_LISTING_SOLVER = "cadical153"  # its overhead for each call is under half as large
_LITERALS_IN_A_BATCH = 4096  # sending each small model alone would take longer than finding it
_CONFLICTS_IN_A_MOMENT = 200  # a few milliseconds
_MODELS_IN_A_REGION = 1000  # more blocking clauses slow each solve; fewer mean more splitting


class _Region(NamedTuple):
    fixed: list[int]  # literals
    free: list[int]  # the places in a model of the other variables that tell models apart
    blocking: list[list[int]]  # over those, a clause for each model that was found in it


def search(name: str, clauses: Packed, proof_descriptor: int | None) -> Iterator[list[int] | bool]:
    """The true variables, or else False. A binary DRAT proof goes to the descriptor, if given."""
    solver = CdclSolver(name, proof_descriptor)  # never freed, since the process is killed
    solver.add_clauses(unpack(clauses))
    if (is_satisfiable := solver.solve()) is None:
        raise RuntimeError(f"{name} stopped without an answer")
    yield is_satisfiable and [literal for literal in solver.model() if literal > 0]


def each_batch(
    clauses: Packed, distinct_on: list[int], own: int, variables: int, pauses: bool = False
) -> Iterator[tuple[int, bytes] | bool | None]:
    """A number of models and their literals, again and again, then False.

    With `pauses` it yields None every few milliseconds, so that it can run in the caller's process.
    """
    models, literals = 0, array("i")
    for model in each_model(clauses, distinct_on, variables, pauses):
        if model is not None:
            models += 1
            literals.extend(model[:own])
        if models and (model is None or len(literals) >= _LITERALS_IN_A_BATCH):
            yield models, literals.tobytes()
            models, literals = 0, array("i")
        elif model is None and pauses:
            yield None
    if models:
        yield models, literals.tobytes()
    yield False


def each_model(
    clauses: Packed, distinct_on: list[int], variables: int, pauses: bool = False
) -> Iterator[list[int] | None]:
    """All models that differ at these places, and None whenever the next may take a while.

    A blocking clause for every model would fill the memory and slow the solver. So the models are
    listed by regions, in each of which some literals are fixed. A region's clauses hang on a
    variable that switches them off, and once it is exhausted, one clause blocks all of it.
    """
    switches, regions = count(variables + 1), [_Region([], distinct_on, [])]
    with CdclSolver(_LISTING_SOLVER) as solver:
        yield from solver.add_in_batches(unpack(clauses))
        conflicts = _CONFLICTS_IN_A_MOMENT
        if pauses:  # the caller may stop at any moment
            literals = len(memoryview(clauses[0]).cast("i"))
            conflicts = fitting_conflicts(conflicts, literals)
            avoid_long_steps(solver, literals, seconds_left=0)
        while regions:
            region = regions.pop()
            yield from _models_in(region, solver, next(switches), conflicts, pauses)
            if len(region.blocking) < _MODELS_IN_A_REGION:
                solver.add_clause([-literal for literal in region.fixed])
            else:
                regions += _split(region)


def _models_in(
    region: _Region, solver: CdclSolver, switch: int, conflicts: int, pauses: bool
) -> Iterator[list[int] | None]:
    """Until the region is exhausted or full. Its list of blocking clauses grows."""
    fixed, free, blocking = region
    solver.add_clauses([literal, -switch] for literal in fixed)
    solver.add_clauses([*clause, -switch] for clause in blocking)
    while len(blocking) < _MODELS_IN_A_REGION:
        found = solver.solve([switch], conflicts)
        while found is None:
            yield None
            found = solver.solve([switch], conflicts if pauses else None)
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
