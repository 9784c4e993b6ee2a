"""Noisy parity: XORs, and other constraints that say "few of these literals are true".

What those constraints prefer is read off some of their own models, so their encoding doesn't
matter. The solutions of the XORs that lie near that preference are then found by decoding.
MiniSat draws those models, and tests each candidate. This finds models only.
"""

from collections.abc import Generator
from random import Random

import numpy as np

from satl0.algebra.decoding import light_words
from satl0.algebra.gf2 import Gf2System
from satl0.base.arrays import Array, distinct
from satl0.cdcl.adapter import MINISAT, MiniSat
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.reduction.cnf import to_cnf
from satl0.structure.parities import Parities

_WIDEST_GATE = 3  # an XOR within an adder
_SHARED = range(16, 1000)  # variables: fewer are soon listed, and more are too slow to decode
_MOST_LITERALS = 50_000  # in the other constraints as CNF, which is loaded for each sample
_SAMPLES = 11  # odd, and enough for a clear majority on each variable
_MOST_DISAGREEMENT = 0.35  # between two samples; without a preference it is a half
_CONFLICTS = 1000  # for a call, which can't be interrupted; counters need next to none
_SPARE_VECTORS = 20  # so that random vectors span the kernel but for a chance of 2^-20
_OPERATIONS_FOR_A_LITERAL = 5  # when a solver is loaded


def decode(parities: Parities, rng: Random) -> Generator[int, None, list[int] | None]:
    """Yields operations, and gives the true variables of a model. The caller bounds the work."""
    xors, inner = parities.xors, parities.rest.used
    is_inner = np.isin(np.abs(xors.literals), inner)
    is_gate = (xors.widths <= _WIDEST_GATE) & (xors.count(~is_inner) == 0)
    shared = distinct(np.abs(xors.literals[is_inner & ~is_gate[xors.row_of_literal]]))
    if len(shared) not in _SHARED or parities.rest.size > _MOST_LITERALS:
        return None
    cnf = to_cnf(parities.rest.with_blocks(Block(Kind.XOR, xors.select(is_gate))))
    if cnf.size > _MOST_LITERALS or not np.isin(inner, cnf.used).all():
        return None
    places = np.searchsorted(cnf.used, shared)
    samples: list[Array] = []
    for _ in range(_SAMPLES):
        if (sample := _random_model(cnf.dense, rng)) is None:
            return None
        samples.append(sample[places])
        if len(samples) == 2 and (samples[0] != samples[1]).mean() > _MOST_DISAGREEMENT:
            return None
        yield _OPERATIONS_FOR_A_LITERAL * cnf.size
    preferred = np.mean(samples, axis=0) > 0.5

    rows, sums = parities.equations()
    variables, vectors = set().union(*rows, shared.tolist()), len(shared) + _SPARE_VECTORS
    system = Gf2System(rows, sums)
    yield from system.eliminate()
    if system.contradiction is not None:
        return None
    values = yield from system.solutions(variables, lambda: rng.getrandbits(vectors))
    word, *basis = _transposed([values[v] for v in shared.tolist()], 1 + vectors)
    word ^= sum(1 << at for at in np.flatnonzero(preferred).tolist())
    liked = np.where(preferred, places + 1, -places - 1).tolist()

    propagations = 0
    with MiniSat(MINISAT) as solver:
        solver.add_clauses(cnf.dense.clauses)
        for find in light_words(word, basis, len(shared), rng):
            yield 2 * len(shared)
            if find is None:
                continue
            if solver.solve(
                [-x if find >> at & 1 else x for at, x in enumerate(liked)], _CONFLICTS
            ):
                choice, outer = find >> len(shared), variables.difference(inner.tolist())
                true = [v for v in outer if (values[v] & choice).bit_count() % 2]
                is_true = _values(solver, len(cnf.used))[np.searchsorted(cnf.used, inner)]
                return true + inner[is_true].tolist()
            before, propagations = propagations, solver.statistics()["propagations"]
            yield 5 * len(shared) + 2 * (propagations - before)
    return None


def _random_model(cnf: Formula, rng: Random) -> Array | None:
    """New names and signs for the variables keep the solver's default choices from biasing it."""
    order = rng.sample(range(1, cnf.variables + 1), cnf.variables)
    names = np.array([rng.choice((name, -name)) for name in order])
    literals = cnf.clauses.literals
    renamed = Rows(names[np.abs(literals) - 1] * np.sign(literals), cnf.clauses.starts)
    with MiniSat(MINISAT) as solver:
        solver.add_clauses(renamed)
        if not solver.solve([], _CONFLICTS):
            return None
        return _values(solver, cnf.variables)[np.abs(names) - 1] == (names > 0)


def _values(solver: MiniSat, variables: int) -> Array:
    """A solver leaves out the last variables if they occur only in tautologies."""
    model = solver.model()
    return np.array(model + [0] * (variables - len(model))) > 0


def _transposed(values: list[int], vectors: int) -> list[int]:
    """Each vector's bits on these variables, and above those one bit that names the vector."""
    return [
        sum((value >> vector & 1) << at for at, value in enumerate(values))
        | 1 << len(values) + vector
        for vector in range(vectors)
    ]
