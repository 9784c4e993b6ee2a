"""Solve a formula's equations modulo 2: its XORs, and its rows with an exact count.

`structure/parities.py` collects the equations, and `algebra/gf2.py` eliminates. Equations that add
up to 0 = 1 are the certificate. If there is no contradiction and the formula has other constraints,
the engine tries these in turn:

1. Test solutions of the equations against the other constraints (models.py).
2. Refute a clause that the equations make false (lemmas.py).
3. Fix variables that act only together, and look for XORs again (twins.py).
4. Look for a solution near what the other constraints prefer (noisy.py).

If all fail, the other engines may get the units and equivalences that follow (lemmas.py). Every
budget here is in seconds that are reckoned from operations, so no result depends on a clock.
"""

from collections.abc import Generator
from contextlib import closing
from math import inf
from random import Random
from typing import TypeVar

import numpy as np

from satl0.algebra.gf2 import Gf2System
from satl0.base.status import Status
from satl0.base.wording import counted
from satl0.engines.parity.lemmas import find_lemmas, refute_clause
from satl0.engines.parity.models import search_kernel
from satl0.engines.parity.twins import assumed, spare_twins
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding, found_model, gave_up, refuted
from satl0.runtime.loading import load
from satl0.runtime.turns import SLICE
from satl0.schedule.task import Search, Task
from satl0.structure.found import Structure
from satl0.structure.parities import Parities

_T = TypeVar("_T")

_OPERATION = 1e-7  # seconds for each of the operations that the searches yield
# Where other constraints remain, another engine may do better, so the work is bounded:
_LEAST_WORK = 0.05
_WORK_FOR_AN_XOR_LITERAL = 1e-4  # enough for the elimination of 10,000 random XORs
_WORK_FOR_A_COUNTED_LITERAL = 5e-6  # enough if no variable is in over two rows, which stay sparse
_MOST_WORK_ON_THE_KERNEL = 0.5  # of the whole, so that there is time for the lemmas
_WORK_ON_DECODING = 1.0  # only where the constraints show a preference
_KERNEL_VECTORS = 64  # random ones, on which unrelated variables agree by a chance of 2^-64
_MOST_LITERALS_TO_SEARCH = 200_000  # for a model; in more, the preparations would hold up CDCL


def parity(task: Task) -> Search:
    parities = Parities.of(task.structure)
    finding = yield from _solve(parities, task.seed)
    if finding.status != Status.UNKNOWN:
        return finding
    return (
        (yield from _solve_without_twins(task, parities.rest))
        or (yield from _solve_as_noisy(parities, task.seed))
        or finding
    )


def _solve_as_noisy(parities: Parities, seed: int) -> Generator[float, None, Finding | None]:
    if not parities.xors:
        return None
    decode = load("satl0.engines.parity.noisy:decode")
    true = yield from _in_slices(_within(_WORK_ON_DECODING, decode(parities, Random(seed))))
    if true is None:
        return None
    xors = counted(len(parities.xors), "XORs have", "XOR has")
    seen = f"{xors} a solution near what the other constraints prefer"
    return _model(true, seen)


def _solve_without_twins(task: Task, rest: Formula) -> Generator[float, None, Finding | None]:
    """Only a model counts: the twins' values are a choice, which no certificate could cite."""
    formula = task.formula
    if not rest.clauses or max(rest.size, formula.variables) > _MOST_LITERALS_TO_SEARCH:
        return None
    if not (spare := spare_twins(rest.clauses)):
        return None
    clauses = Block(Kind.CLAUSE, assumed(formula.clauses, spare))
    simpler = formula.with_blocks(clauses, instead_of=Kind.CLAUSE)
    finding = yield from _solve(Parities.of(Structure(simpler)), task.seed)
    if finding.status != Status.SAT:
        return None
    twins = counted(len(spare), "variables that act", "variable that acts")
    fixed = f"{twins} only together with others {'was' if len(spare) == 1 else 'were'} fixed"
    return finding._replace(seen=(fixed, *finding.seen))


def _solve(parities: Parities, seed: int) -> Generator[float, None, Finding]:
    budget = inf
    if parities.rest.blocks:
        widths = (parities.xors + parities.counted).widths
        if not ((widths > 2) | (widths == 0)).any():
            return gave_up("the formula has no XORs or exact counts that are worth eliminating")
        wide = parities.xors.widths
        budget = _LEAST_WORK + _WORK_FOR_AN_XOR_LITERAL * int(wide[wide > 2].sum())
        budget += _WORK_FOR_A_COUNTED_LITERAL * int(widths.sum())
    search = _decide(parities, seed, _MOST_WORK_ON_THE_KERNEL * budget)
    finding = yield from _in_slices(_within(budget, search))
    return finding or gave_up("elimination modulo 2 would take too long")


def _decide(parities: Parities, seed: int, kernel_work: float) -> Generator[int, None, Finding]:
    rows, sums = parities.equations()
    variables = set().union(*rows)
    system = Gf2System(rows, sums)
    yield from system.eliminate()
    seen = _describe(parities, len(variables))
    if system.contradiction is not None:
        seen += f"; the sum of {len(system.contradiction):,} of these equations is 0 = 1"
        return refuted(Certificate([parities.step(system.contradiction)]))._replace(seen=(seen,))

    seen += f", with {len(variables) - system.rank:,} left free"
    rng = Random(seed)  # loads sooner than NumPy's
    is_searched = parities.rest.size <= _MOST_LITERALS_TO_SEARCH
    if is_searched:
        variables.update(parities.rest.used.tolist())
    values = yield from system.solutions(variables, lambda: rng.getrandbits(_KERNEL_VECTORS))
    if is_searched:
        true = yield from _within(kernel_work, search_kernel(values, parities.rest))
        if true is not None:
            return _model(true, seen)
    if steps := (yield from refute_clause(parities, system, values)):
        return refuted(Certificate(steps))._replace(seen=(f"{seen}; that makes a clause false",))
    failure = gave_up("elimination modulo 2 found no solution that meets the other constraints")
    if lemmas := (yield from find_lemmas(parities, system, values)):
        seen += f"; units and equivalences that follow: {len(lemmas.steps):,}"
        return failure._replace(lemmas=lemmas, seen=(seen,))
    return failure


def _within(work: float, search: Generator[int, None, _T]) -> Generator[int, None, _T | None]:
    """The search, cut off after so many seconds of work."""
    with closing(search):
        try:
            while work > 0:
                operations = next(search)
                work -= _OPERATION * operations
                yield operations
        except StopIteration as end:
            return end.value
    return None


def _in_slices(search: Generator[int, None, _T]) -> Generator[float, None, _T]:
    unreported = 0.0
    with closing(search):
        try:
            while True:
                unreported += _OPERATION * next(search)
                if unreported >= SLICE:
                    yield unreported
                    unreported = 0.0
        except StopIteration as end:
            return end.value


def _model(true: list[int], seen: str) -> Finding:
    return found_model(np.array(sorted(true), np.int32))._replace(seen=(seen,))


def _describe(parities: Parities, variables: int) -> str:
    kinds = {"XORs": len(parities.xors), "exact counts": len(parities.counted)}
    found = " and ".join(counted(count, kind) for kind, count in kinds.items() if count)
    return f"{found or 'no XORs'} on {counted(variables, 'variables')}"
