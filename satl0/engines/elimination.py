"""Unit propagation, then exact elimination on the exactly-one constraints.

Those constraints are equations C x = d, which `algebra/equations.py` peels down to a dense core.
The core is reduced modulo a large prime, and a kernel of a few dimensions is enumerated. For each
0/1 solution, the other clauses are then satisfied greedily. Powers of 2 and 3 as moduli expose
arguments by divisibility, such as that pairs can't cover an odd number of points.

It refutes when the equations contradict each other by one of the moduli, leave a variable no 0/1
value, or make a clause false. UNSAT is only ever claimed with a certificate. An enumeration that
merely finds nothing has no short one, so the engine then gives up.
"""

from collections.abc import Iterator
from random import Random

import numpy as np

from satl0.algebra.modular import LARGE_PRIME, MOST_FREE_UNKNOWNS, Combination, Elimination
from satl0.base.arrays import Array
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding, found_model, gave_up, refuted
from satl0.proof.steps import Step
from satl0.reduction.linear import LinearPart
from satl0.runtime.turns import SLICE
from satl0.schedule.task import Search, Task

# A prime and its power. The powers are the largest that keep products of residues exact.
_MODULI = ((LARGE_PRIME, 1), (3, 12), (2, 19))
_MOST_ENUMERATED_DIMENSIONS = 16  # 65,536 choices take a few milliseconds
_SECONDS_TO_PEEL_AN_UNKNOWN = 1e-5
_SECONDS_FOR_AN_ENTRY = 2e-8  # of the unknowns and the core in terms of the free unknowns
_MOST_CANDIDATES = 256  # each is completed in Python, and CDCL does better with more
_WIDEST_REFUTED_CLAUSE = 32  # each literal costs the certificate a sum of many rows
_UNKNOWNS_AT_ONCE = 32  # tested for 0 or 1; few choices pass so many tests, so the rest is cheap
_MOST_VALUES = 2**22  # held at once while looking for an unknown that is never 0 or 1


def elimination(task: Task) -> Search:
    linear, rng = task.linear, Random(task.seed)  # loads sooner than NumPy's
    if linear.refuted:
        return _refutation(linear, [])
    yield _SECONDS_TO_PEEL_AN_UNKNOWN * len(linear.variables)
    peeling = linear.equations.peeling
    if (free := len(peeling.free)) > MOST_FREE_UNKNOWNS:
        return gave_up("the dense core is too large for elimination")
    for prime, power in _MODULI:
        yield _SECONDS_FOR_AN_ENTRY * free * (len(linear.variables) + len(peeling.core))
        reduced = Elimination(linear.equations, prime, power, rng)
        if reduced.contradiction:
            return _refutation(linear, [_step(linear, 0, reduced.contradiction)])
        if power == 1 and reduced.dimension <= _MOST_ENUMERATED_DIMENSIONS:
            N = reduced.solutions()
            for x in _binary_solutions(N):
                if (true_variables := linear.complete(x, rng)) is not None:
                    return found_model(true_variables)
                yield SLICE
            if steps := _never_binary(linear, reduced, N) or _pinned_clause(linear, reduced, N):
                return _refutation(linear, steps)
    return gave_up("elimination neither pins a model down nor refutes the formula")


def _parameters(N: Array) -> Array:
    """Every 0/1 choice of the parameters, with a last row of ones, as columns."""
    k = N.shape[1] - 1
    return (np.arange(2**k, 2 ** (k + 1)) >> np.arange(k + 1)[:, None]) & 1


def _binary_solutions(N: Array) -> Iterator[Array]:
    choices = _parameters(N)
    for first in range(0, len(N), _UNKNOWNS_AT_ONCE):
        values = N[first : first + _UNKNOWNS_AT_ONCE] @ choices % LARGE_PRIME
        choices = choices[:, (values <= 1).all(axis=0)]
    return (N @ choice % LARGE_PRIME for choice in choices.T[:_MOST_CANDIDATES])


def _never_binary(linear: LinearPart, reduced: Elimination, N: Array) -> list[Step]:
    """A refutation by one unknown that is neither 0 nor 1, whatever the parameters are."""
    choices = _parameters(N)
    values = N[: _MOST_VALUES // choices.shape[1]] @ choices % LARGE_PRIME
    hopeless = np.flatnonzero((values > 1).all(axis=1))
    return [_step(linear, 0, reduced.isolating(int(j))) for j in hopeless[:1]]


def _pinned_clause(linear: LinearPart, reduced: Elimination, N: Array) -> list[Step]:
    """A refutation by a clause whose literals the equations all make false."""
    pinned = ~N[:, :-1].any(axis=1)
    literals = np.where(N[:, -1] == 1, linear.variables, -linear.variables)[pinned]
    clauses, true = linear.formula.clauses, np.concatenate([linear.fixed, literals])
    false = clauses.count(np.isin(-clauses.literals, true)) == clauses.widths
    for number in np.flatnonzero(false & (clauses.widths <= _WIDEST_REFUTED_CLAUSE))[:1]:
        clause = clauses[number]
        unknowns = np.flatnonzero(np.isin(linear.variables, np.abs(clause)))
        signs = {abs(literal): -literal for literal in clause}
        steps = [
            _step(linear, signs[linear.variables[j]], reduced.isolating(int(j))) for j in unknowns
        ]
        return [*steps, {"rule": "clause", "literal": 0, "clause": clause}]
    return []


def _step(linear: LinearPart, literal: int, combination: Combination) -> Step:
    rows = list(linear.formula.exactly_one)
    terms = [(multiplier, rows[i]) for i, multiplier in combination.multipliers.items()]
    return {"rule": "sum", "literal": literal, "modulus": combination.modulus, "sum": terms}


def _refutation(linear: LinearPart, last_steps: list[Step]) -> Finding:
    clauses, constraints = linear.formula.clauses, linear.formula.exactly_one
    propagated: list[Step] = []
    for literal, row in linear.equations.deadline.watching(linear.trail):
        if row < len(clauses):
            propagated.append({"rule": "clause", "literal": literal, "clause": clauses[row]})
        else:
            constraint = constraints[row - len(clauses)]
            propagated.append(
                {"rule": "exactly_one", "literal": literal, "exactly_one": constraint}
            )
    return refuted(Certificate(propagated + last_steps))
