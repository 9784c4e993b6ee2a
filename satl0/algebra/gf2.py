"""Elimination over GF(2): on sets while the rows are sparse, then on integers as bit sets."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import xor

import numpy as np

Work = Generator[int, None, None]  # yields counts of operations, each about one change to a set

_BITS_IN_AN_OPERATION = 4000  # of two integers that are added
_OPERATIONS_FOR_A_PIVOT = 20  # its bookkeeping, whatever its size


def set_bits(number: int) -> list[int]:
    packed = np.frombuffer(number.to_bytes(number.bit_length() // 8 + 1, "little"), np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist()


def _with_bits(places: Iterable[int], end: int) -> int:
    """Adding powers of two instead would take quadratic time on a wide row."""
    packed = bytearray(end // 8 + 1)
    for place in places:
        packed[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(packed, "little")


class Gf2System:
    """Equation i says that the variables `rows[i]` add up to `sums[i]`. It takes over both lists.

    After `eliminate`, either `contradiction` lists equations that add up to 0 = 1, or the other
    methods may be called.
    """

    def __init__(self, rows: list[set[int]], sums: list[int]) -> None:
        self.contradiction: list[int] | None = None
        self._rows, self._sums = rows, sums
        # Each sparse pivot: its variable, its row, and the rows to which that was added.
        self._pivots: list[tuple[int, int, tuple[int, ...]]] = []
        # The core is what peeling leaves. From its lowest bit up, a row of it holds its sum, the
        # core rows that it was added up from, and its variables. It is filed by its bit length.
        self._core_rows: list[int] = []
        self._core_variables: list[int] = []
        self._core: dict[int, int] = {}

    @property
    def rank(self) -> int:
        return len(self._pivots) + len(self._core)

    def eliminate(self) -> Work:
        yield from self._peel()
        yield from self._eliminate_core()

    def _peel(self) -> Work:
        """Pivot on the rarest variable, in its shortest row, while sets are the cheaper way."""
        rows, sums = self._rows, self._sums
        rows_with: dict[int, set[int]] = defaultdict(set)
        for number, row in enumerate(rows):
            for variable in row:
                rows_with[variable].add(number)
            yield 2 * len(row)
        left = set(range(len(rows)))
        queue = [(len(numbers), variable) for variable, numbers in rows_with.items()]
        heapify(queue)
        while queue:
            count, variable = heappop(queue)
            if not count or count != len(rows_with[variable]):
                continue
            pivot = min(rows_with[variable], key=lambda number: len(rows[number]))
            row, touched = rows[pivot], set(rows_with[variable])
            if (count - 1) * len(row) > len(left):  # a pivot in the core costs one sum for each row
                break
            for other in row:
                rows_with[other] ^= touched
                heappush(queue, (len(rows_with[other]), other))
            touched.remove(pivot)
            left.remove(pivot)
            for number in touched:
                rows[number] ^= row
                sums[number] ^= sums[pivot]
            self._pivots.append((variable, pivot, tuple(touched)))
            yield _OPERATIONS_FOR_A_PIVOT + (count + 8) * len(row)
        kept = (number for number in left if rows[number] or sums[number])
        self._core_rows = sorted(kept, key=lambda number: len(rows[number]))
        in_core = (variable for variable, numbers in rows_with.items() if numbers)
        self._core_variables = sorted(in_core, key=lambda variable: -len(rows_with[variable]))

    def _eliminate_core(self) -> Work:
        core, first = self._core, len(self._core_rows) + 1
        place = {variable: at for at, variable in enumerate(self._core_variables, first)}
        cost = 1 + (first + len(place)) // _BITS_IN_AN_OPERATION
        for at, number in enumerate(self._core_rows, 1):
            bits = _with_bits(map(place.__getitem__, self._rows[number]), first + len(place))
            bits |= 1 << at | self._sums[number]
            additions = len(self._rows[number])
            while pivot := core.get(bits.bit_length()):
                bits ^= pivot
                additions += 1
            if bits.bit_length() > first:
                core[bits.bit_length()] = bits
            elif bits & 1:
                used = self._traced_back(dict.fromkeys(self._sources(bits), 1))
                self.contradiction = sorted(used)
                return
            yield cost * additions

    def solutions(
        self, variables: Iterable[int], direction: Callable[[], int]
    ) -> Generator[int, None, dict[int, int]]:
        """For each variable, its value in one solution as bit 0, and in each higher bit its value
        in a vector of the kernel. `direction()` gives those higher bits for a free variable."""
        values = {variable: direction() << 1 for variable in variables}
        for variable, others, total in self._last_pivot_first():
            values[variable] = 0
            values[variable] = reduce(xor, map(values.__getitem__, others), total)
            yield len(others) + 5
        return values

    def derivations(
        self, wanted: Sequence[Iterable[int]]
    ) -> Generator[int, None, list[int | None]]:
        """For each set of variables, a bit set of the equations that add up to it, if any do."""
        needs: dict[int, int] = defaultdict(int)  # bit i stands for wanted[i], here and in `used`
        for at, variables in enumerate(wanted):
            for variable in variables:
                needs[variable] ^= 1 << at
        used: dict[int, int] = defaultdict(int)

        def cancel(mask: int, variables: Iterable[int], numbers: Iterable[int]) -> None:
            for variable in variables:
                needs[variable] ^= mask
            for number in numbers:
                used[number] ^= mask

        for variable, number, _ in self._pivots:
            if mask := needs[variable]:
                cancel(mask, self._rows[number], [number])
                yield 2 * len(self._rows[number])
        for _, bits in sorted(self._core.items(), reverse=True):
            members = self._members(bits)
            if mask := needs[members[-1]]:
                cancel(mask, members, self._sources(bits))
            yield 2 * bits.bit_count()
        table = np.zeros((len(wanted), len(self._rows) // 8 + 1), np.uint8)
        for number, mask in self._traced_back(used).items():
            table[set_bits(mask), number // 8] |= 1 << number % 8
            yield 50
        failed = reduce(int.__or__, needs.values(), 0)
        return [
            None if failed >> at & 1 else int.from_bytes(row.tobytes(), "little")
            for at, row in enumerate(table)
        ]

    def _last_pivot_first(self) -> Iterator[tuple[int, Sequence[int] | set[int], int]]:
        for _, bits in sorted(self._core.items()):
            members = self._members(bits)
            yield members[-1], members, bits & 1
        for variable, number, _ in reversed(self._pivots):
            yield variable, self._rows[number], self._sums[number]

    def _members(self, bits: int) -> list[int]:
        """The variables of a core row, with its pivot last."""
        return [self._core_variables[at] for at in set_bits(bits >> len(self._core_rows) + 1)]

    def _sources(self, bits: int) -> list[int]:
        history = bits >> 1 & (1 << len(self._core_rows)) - 1
        return [self._core_rows[at] for at in set_bits(history)]

    def _traced_back(self, used: dict[int, int]) -> dict[int, int]:
        """From sums of rows as peeling left them, to sums of the given equations."""
        for _, pivot, targets in reversed(self._pivots):
            mask = used.get(pivot, 0)
            for target in targets:
                mask ^= used.get(target, 0)
            used[pivot] = mask
        return {number: mask for number, mask in used.items() if mask}
