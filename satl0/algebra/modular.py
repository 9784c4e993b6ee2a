"""Exact elimination modulo a prime power, and the combinations of equations that prove its results.

Residues are below 2^20 and held in float64, where BLAS multiplies them exactly.
"""

from dataclasses import dataclass
from random import Random

import numpy as np

from satl0.algebra.equations import Equations
from satl0.base.arrays import Array
from satl0.runtime.deadline import Deadline

LARGE_PRIME = 1_048_573  # the largest below 2^20
MOST_FREE_UNKNOWNS = 5000  # so many products of residues still add up exactly
_SPARE_ROWS = 24  # each about halves the chance that random sums of rows lose rank
_PIVOTS_AT_ONCE = 96  # enough for one matrix product to beat separate updates


@dataclass(frozen=True)
class Combination:
    """The sum of `multipliers[i]` times equation i, modulo `modulus`."""

    multipliers: dict[int, int]
    modulus: int


class Elimination:
    """Gauss-Jordan elimination of the core, modulo `prime` ** `power`.

    `contradiction` is a combination that reads 0 = non-zero, if one exists.
    """

    def __init__(self, equations: Equations, prime: int, power: int, rng: Random) -> None:
        self.equations, self.modulus = equations, prime**power
        core = equations.core_matrix(self.modulus).astype(np.float64)
        self._width = width = core.shape[1] - 1
        self._mixing = None
        if len(core) > width + _SPARE_ROWS:  # a few random sums say as much as all the rows
            bits = np.frombuffer(rng.randbytes((width + _SPARE_ROWS) * len(core)), np.uint8) & 1
            self._mixing = bits.reshape(-1, len(core)).astype(np.float64)
            core = self._mixing @ core % self.modulus
        # The identity on the right records which rows were combined.
        rest = np.hstack([core, np.eye(len(core))])
        self.contradiction = None
        for scale in (prime**k for k in range(power)):
            rows, columns = _jordan(rest, width, prime, self.modulus, scale, equations.deadline)
            if scale == 1:
                self._pivot_rows, self._pivot_columns = rest[rows].astype(np.int64), columns
            rest = np.delete(rest, rows, axis=0)
            if len(odd := np.flatnonzero(rest[:, width] % (scale * prime))):
                multipliers = self._extend(rest[odd[0], width + 1 :], {})[0]
                self.contradiction = Combination(multipliers, scale * prime)
                break

    @property
    def dimension(self) -> int:
        return self._width - len(self._pivot_columns)

    def solutions(self) -> Array:
        """For a prime modulus, N such that the solutions are N (p, 1). Each entry of p is one of
        the unknowns, so 0/1 solutions have 0/1 parameters."""
        parameters = np.delete(np.arange(self._width + 1), self._pivot_columns)
        free = np.zeros((self._width + 1, len(parameters)), np.int64)
        free[parameters, np.arange(len(parameters))] = 1
        free[self._pivot_columns] = -self._pivot_rows[:, parameters] % self.modulus
        return self.equations.lift(free, self.modulus)[:-1]

    def isolating(self, unknown: int) -> Combination:
        """The combination that gives one unknown in terms of the parameters alone."""
        nothing = np.zeros(self._pivot_rows.shape[1] - self._width - 1)
        left = self._extend(nothing, {unknown: -1})[1]
        free = self.equations.peeling.free
        weights = np.array([-left[free[j]] for j in self._pivot_columns], np.int64)
        of_core = weights @ self._pivot_rows[:, self._width + 1 :] % self.modulus
        return Combination(self._extend(of_core, {unknown: -1})[0], self.modulus)

    def _extend(self, of_core: Array, start: dict[int, int]) -> tuple[dict[int, int], list[int]]:
        """Add the multiples of the peeled equations that cancel their unknowns in `start` plus the
        core's combination. Gives all the multipliers, and the coefficients that are left."""
        equations, modulus = self.equations, self.modulus
        if self._mixing is not None:
            of_core = of_core @ self._mixing % modulus
        left = [start.get(j, 0) for j in range(equations.unknowns)]
        multipliers = {}

        def add(i: int, multiplier: int) -> None:
            if multiplier := multiplier % modulus:
                multipliers[i] = multiplier
                for j, coefficient in equations.rows[i].items():
                    left[j] = (left[j] + multiplier * coefficient) % modulus

        for i, multiplier in zip(equations.peeling.core, of_core.tolist(), strict=True):
            add(i, int(multiplier))
        for i, j in reversed(equations.peeling.pivots):
            add(i, -left[j] * equations.rows[i][j])
        return multipliers, left


def _jordan(
    M: Array, width: int, prime: int, modulus: int, scale: int, deadline: Deadline
) -> tuple[list[int], list[int]]:
    """Clear, in place, each of the first `width` columns that has an entry `scale` times a unit.
    All entries there are multiples of `scale`. Gives the pivots' rows and columns.

    Updates are collected as M - L U, and applied many at a time.
    """
    L, U = np.zeros((len(M), _PIVOTS_AT_ONCE), order="F"), np.zeros((_PIVOTS_AT_ONCE, M.shape[1]))
    unused, held = np.ones(len(M), bool), 0
    rows: list[int] = []
    columns: list[int] = []
    for j in range(width):
        if len(rows) == len(M):
            break
        column = _reduce(M[:, j] - L[:, :held] @ U[:held, j], modulus) // scale
        candidates = unused & (column % prime != 0)
        if not candidates[i := int(candidates.argmax())]:
            continue
        row = _reduce(M[i] - L[i, :held] @ U[:held], modulus)
        U[held] = row * pow(int(column[i]), -1, modulus) % modulus
        column[i] -= 1
        L[:, held], unused[i], held = column, False, held + 1
        rows.append(i)
        columns.append(j)
        if held == _PIVOTS_AT_ONCE:
            deadline.check()
            M -= L @ U
            held = 0
    M[:] = _reduce(M - L[:, :held] @ U[:held], modulus)
    return rows, columns


def _reduce(values: Array, modulus: int) -> Array:
    return values.astype(np.int64) % modulus
