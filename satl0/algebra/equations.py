"""Sparse integer equations C x = d, peeled down to a small dense core. Needs no SciPy.

An equation with one unknown left determines it. When there is none, the unknown in most equations
with two left is declared free. The equations that determined nothing are the core: on random
1-in-3 instances it has about a tenth of the unknowns, and no fill-in ever arises.
"""

from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice

import numpy as np

from satl0.base.arrays import Array
from satl0.runtime.deadline import Deadline

_COLUMNS_AT_ONCE = 512  # bounds the memory, and the time between looks at the deadline
_MOST_GROWTH = 10**12  # long chains of substitutions would lose all accuracy in floating point


@dataclass(frozen=True)
class Peeling:
    pivots: list[tuple[int, int]]  # (equation, the unknown that it determines), in order
    free: list[int]
    core: list[int]


@dataclass(frozen=True, eq=False)
class Equations:
    """`rows[i]` maps each unknown of equation i to its coefficient.

    Work on them raises OutOfTime once the `deadline` has passed.
    """

    rows: list[dict[int, int]]
    d: list[int]
    unknowns: int
    deadline: Deadline

    @classmethod
    def from_entries(
        cls, row: Array, column: Array, value: Array, d: Array, n: int, deadline: Deadline
    ) -> "Equations":
        """Entries in the same place are added."""
        places, at = np.unique(row.astype(np.int64) * n + column, return_inverse=True)
        sums = np.bincount(at, value).astype(int) if len(at) else at
        places, sums = places[sums != 0], sums[sums != 0]
        entries = zip((places % max(n, 1)).tolist(), sums.tolist(), strict=True)
        widths = np.diff(np.searchsorted(places, np.arange(len(d) + 1) * n)).tolist()
        watched = deadline.watching(entries)
        rows = [dict(islice(watched, width)) for width in widths]
        return cls(rows, d.tolist(), n, deadline)

    @cached_property
    def peeling(self) -> Peeling:
        rows, n, watching = self.rows, self.unknowns, self.deadline.watching
        equations_of: list[list[int]] = [[] for _ in range(n)]
        for i, row in watching(enumerate(rows)):
            for j in row:
                equations_of[j].append(i)
        left, pairs = [len(row) for row in rows], [0] * n
        # An unknown's growth is 0 until it is determined or free. Then it is about the sum of the
        # squared coefficients that express it in the free unknowns.
        growth = [0] * n
        # Entries are (-pairs, unknown). A count only falls when its unknown is about to be known.
        heap = [(0, j) for j in range(n)]
        ready: list[tuple[int, int]] = []  # (growth, equation)
        pivots: list[tuple[int, int]] = []
        free: list[int] = []

        def review(i: int) -> None:
            if left[i] == 1:
                heappush(ready, (1 + sum(growth[j] for j in rows[i]), i))
            elif left[i] == 2:
                for j in rows[i]:
                    if not growth[j]:
                        pairs[j] += 1
                        heappush(heap, (-pairs[j], j))

        for i in watching(range(len(rows))):
            review(i)
        for _ in watching(count()):
            if len(pivots) + len(free) == n:
                break
            if ready:
                grown, i = heappop(ready)
                # Only +-1 can be divided by, whatever the modulus.
                j = next((j for j, c in rows[i].items() if not growth[j] and abs(c) == 1), -1)
                if j < 0 or grown > _MOST_GROWTH:
                    continue
                pivots.append((i, j))
            elif growth[j := heappop(heap)[1]]:
                continue
            else:
                free.append(j)
                grown = 1
            growth[j] = grown
            for i in equations_of[j]:
                left[i] -= 1
                review(i)
        used = {i for i, _ in pivots}
        core = [i for i, row in enumerate(rows) if i not in used and (row or self.d[i])]
        return Peeling(pivots, free, core)

    def lift(self, free: Array, modulus: int | None = None) -> Array:
        """From the free unknowns to all, for each column. In both, a last row t scales d."""
        x = np.zeros((self.unknowns + 1, free.shape[1]), free.dtype)
        x[[*self.peeling.free, -1]] = free
        for i, j in self.deadline.watching(self.peeling.pivots):
            value = self._misfit(i, x)
            x[j] = value if self.rows[i][j] == -1 else -value
            if modulus:
                x[j] %= modulus
        return x

    def core_matrix(self, modulus: int | None) -> Array:
        """M with M (free unknowns, t) = C x - t d on the core's equations."""
        core, size = self.peeling.core, len(self.peeling.free) + 1
        M = np.zeros((len(core), size), np.int64 if modulus else np.float64)
        for first in range(0, size, _COLUMNS_AT_ONCE):
            self.deadline.check()
            width = min(_COLUMNS_AT_ONCE, size - first)
            x = self.lift(np.eye(size, width, -first, M.dtype), modulus)
            for at, i in enumerate(core):
                M[at, first : first + width] = self._misfit(i, x)
        return M % modulus if modulus else M

    def _misfit(self, i: int, x: Array) -> Array:
        total = x[-1] * -self.d[i]
        for j, coefficient in self.rows[i].items():
            total += x[j] if coefficient == 1 else coefficient * x[j]
        return total
