"""Look among the solutions of a system modulo 2 for one that meets the other constraints too.

Candidates go side by side: a variable's mask has a bit for each, set where the variable is true.
Only the directions of the kernel that change the other constraints' variables are listed. The
caller's budget of work may end the list early.
"""

from collections.abc import Callable, Generator
from functools import cache, reduce
from operator import or_, xor

from satl0.algebra.gf2 import set_bits
from satl0.formula.blocks import Kind, UnknownKind
from satl0.formula.formula import Formula

_DIMENSIONS_AT_ONCE = 14  # 2 kB for a mask, against which Python's own work is small
_MOST_BITS = 2**28  # in the masks of all variables together
_MOST_DIMENSIONS = 26  # take a few seconds to list; of a larger kernel one batch is tried
_OPERATIONS_FOR_A_MASK = 15


def search_kernel(values: dict[int, int], rest: Formula) -> Generator[int, None, list[int] | None]:
    """`values` is from `Gf2System.solutions`. Yields operations, and gives the true variables."""
    directions = _directions_that_matter([values[v] for v in rest.used.tolist()])
    at_once = min(_DIMENSIONS_AT_ONCE, (_MOST_BITS // (1 + len(rest.used))).bit_length() - 1)
    low, high = directions[:at_once], directions[at_once:]
    if len(directions) > _MOST_DIMENSIONS:
        high = []
    everyone = (1 << 2 ** len(low)) - 1
    # Candidate c goes along low[i] if it has bit i.
    takers = [everyone // (2**2**i + 1) << 2**i for i in range(len(low))]

    @cache
    def varying(variable: int) -> int:
        along = zip(low, takers, strict=True)
        return reduce(xor, (mask for direction, mask in along if values[variable] & direction), 0)

    for batch in range(2 ** len(high)):
        start = 1 + sum(high[i] for i in set_bits(batch))

        def mask_of(literal: int, start: int = start) -> int:
            is_flipped = (values[abs(literal)] & start).bit_count() % 2 != (literal < 0)
            return varying(abs(literal)) ^ everyone if is_flipped else varying(abs(literal))

        if alive := (yield from _survivors(rest, mask_of, everyone)):
            choice = start + sum(low[i] for i in set_bits(alive.bit_length() - 1))
            return [v for v, value in values.items() if (value & choice).bit_count() % 2]
    return None


def _directions_that_matter(values: list[int]) -> list[int]:
    """Vectors of the kernel, each as a single bit, whose sums give these variables all the values
    that they can take together. The list stops once it is longer than _MOST_DIMENSIONS."""
    basis: dict[int, int] = {}
    for value in values:
        while pivot := basis.get(value.bit_length()):
            value ^= pivot
        if value > 1:
            basis[value.bit_length()] = value
            if len(basis) > _MOST_DIMENSIONS:
                break
    return [1 << length - 1 for length in basis]


def _survivors(
    rest: Formula, mask_of: Callable[[int], int], alive: int
) -> Generator[int, None, int]:
    for block in rest.blocks:
        for number in range(len(block.rows)):
            row = block.rows[number]
            passes = len(row).bit_length() if block.kind is Kind.AT_MOST else 1
            # Before the work, so that the caller can stop short of a row that is too wide.
            yield _OPERATIONS_FOR_A_MASK * (1 + passes * len(row))
            masks = list(map(mask_of, row))
            match block.kind:
                case Kind.CLAUSE:
                    alive &= reduce(or_, masks, 0)
                case Kind.EXACTLY_ONE:
                    alive &= reduce(or_, masks, 0) & ~_more_than(1, masks)
                case Kind.AT_MOST:
                    alive &= ~_more_than(int(block.bounds[number]), masks)
                case Kind.COLOURED:
                    start, end = block.rows.starts[number : number + 2]
                    alive &= ~_more_than(1, _by_colour(masks, block.colours[start:end].tolist()))
                case _:
                    raise UnknownKind(block.kind)
            if not alive:
                return 0
    return alive


def _by_colour(masks: list[int], colours: list[int]) -> list[int]:
    """A mask for each colour, set where any of its literals is true, and those with no colour."""
    joined: dict[int, int] = {}
    for mask, colour in zip(masks, colours, strict=True):
        if colour:
            joined[colour] = joined.get(colour, 0) | mask
    plain = [mask for mask, colour in zip(masks, colours, strict=True) if not colour]
    return [*joined.values(), *plain]


def _more_than(bound: int, masks: list[int]) -> int:
    """A binary counter, started so that it overflows at `bound + 1`. A mask of -1 means all."""
    if bound < 0:
        return -1
    digits = [0 if bound >> place & 1 else -1 for place in range(bound.bit_length())]
    overflow = 0
    for carry in masks:
        for place, digit in enumerate(digits):
            digits[place], carry = digit ^ carry, digit & carry
        overflow |= carry
    return overflow
