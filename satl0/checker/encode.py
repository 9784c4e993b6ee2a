"""Load a formula into a PySAT solver, by an encoding that is the checker's own."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import combinations, count, islice, product

from pysat.solvers import Solver

from satl0.runtime.deadline import NEVER, Deadline

_WIDEST_PAIRWISE = 8  # 28 pairs; wider rows take fewer clauses with commanders
_COMMANDED = 4  # literals for each commander, which keeps its own pairs few
# Solvers reason better about a sum in unary, but that takes about `bound` clauses for each literal.
# A sum in binary takes 16, whatever the bound.
_HIGHEST_UNARY_BOUND = 24
# MiniSat reads a clause from its start for each literal that turns false, so it gets no wider ones.
_WIDEST_CLAUSE = 500

Clauses = Iterable[Sequence[int]]
Circuit = Generator[Sequence[int], None, list[int]]  # yields its clauses, and returns its outputs


def load(
    solver: Solver,
    kind: str,
    rows: Iterable[list[int]],
    parameters: Iterable[int],
    fresh: Iterator[int],
    deadline: Deadline = NEVER,
) -> None:
    """Add one block. `parameters` are a bound for each row, or a colour for each literal.

    `fresh` gives the numbers of new variables: see `fresh_variables`.
    """
    clauses = encoded(kind, rows, parameters, fresh)
    solver.append_formula(deadline.watching(clauses))  # one row alone may take millions


def encoded(
    kind: str, rows: Iterable[list[int]], parameters: Iterable[int], fresh: Iterator[int]
) -> Clauses:
    """The clauses that `load` adds, each made when it is asked for."""
    match kind:
        case "CLAUSE":
            return _narrowed(rows, fresh)
        case "EXACTLY_ONE":
            both = (clause for row in rows for clause in (row, *_at_most_one(row, fresh)))
            return _narrowed(both, fresh)
        case "AT_MOST":
            bounded = zip(rows, parameters, strict=True)
            return (clause for row, bound in bounded for clause in _at_most(row, bound, fresh))
        case "XOR":
            return (clause for row in rows for clause in _odd(row, fresh))
        case "COLOURED":
            colours = iter(parameters)
            return (clause for row in rows for clause in _one_colour(row, colours, fresh))
    raise NotImplementedError(f"the checker has no encoding of {kind}")


def fresh_variables(variables: int) -> Iterator[int]:
    return count(variables + 1)


def _narrowed(clauses: Clauses, fresh: Iterator[int]) -> Clauses:
    """In a very wide clause, a fresh variable takes the place of each stretch of literals."""
    for clause in clauses:
        while len(clause) > _WIDEST_CLAUSE:
            speakers = []
            for first in range(0, len(clause), _WIDEST_CLAUSE):
                speakers.append(next(fresh))
                yield [-speakers[-1], *clause[first : first + _WIDEST_CLAUSE]]
            clause = speakers
        yield clause


def _at_most_one(literals: list[int], fresh: Iterator[int]) -> Clauses:
    """Commander encoding: a fresh variable takes the place of each group, until few are left."""
    while len(literals) > _WIDEST_PAIRWISE:
        groups = [literals[i : i + _COMMANDED] for i in range(0, len(literals), _COMMANDED)]
        literals = [next(fresh) for _ in groups]
        for commander, group in zip(literals, groups, strict=True):
            yield from _no_two([*group, -commander])
    yield from _no_two(literals)


def _one_colour(literals: list[int], colours: Iterator[int], fresh: Iterator[int]) -> Clauses:
    """A literal with a colour implies that colour's fresh variable. At most one of those variables
    and the literals without a colour may be true."""
    speakers: dict[int, int] = {}
    plain = []
    for literal, colour in zip(literals, islice(colours, len(literals)), strict=True):
        if not colour:
            plain.append(literal)
            continue
        if colour not in speakers:
            speakers[colour] = next(fresh)
        yield [-literal, speakers[colour]]
    yield from _at_most_one([*plain, *speakers.values()], fresh)


def _no_two(literals: list[int]) -> Clauses:
    return combinations([-literal for literal in literals], 2)


def _at_most(literals: list[int], bound: int, fresh: Iterator[int]) -> Clauses:
    if bound >= len(literals):
        return
    if bound < 0:
        yield []
    elif bound == 1:
        yield from _at_most_one(literals, fresh)
    elif bound <= _HIGHEST_UNARY_BOUND:
        more_than = yield from _unary_sum(literals, bound + 1, fresh)
        yield [-more_than[bound]]
    else:
        bits = yield from _binary_sum(literals, fresh)
        # A sum is too large if it has a 1 where the bound has a 0, and all the bound's 1s above.
        ones = [place for place in range(len(bits)) if bound >> place & 1]
        for place, bit in enumerate(bits):
            if place not in ones:
                yield [-bit, *(-bits[one] for one in ones if one > place)]


def _unary_sum(literals: list[int], digits: int, fresh: Iterator[int]) -> Circuit:
    """A totalizer: output i is true if more than i literals are, for each i below `digits`."""
    if len(literals) == 1:
        return literals
    middle = len(literals) // 2
    left = yield from _unary_sum(literals[:middle], digits, fresh)
    right = yield from _unary_sum(literals[middle:], digits, fresh)
    total = [next(fresh) for _ in range(min(digits, len(literals)))]
    for half in (left, right):
        yield from ([-digit, total[i]] for i, digit in enumerate(half))
    for i, digit in enumerate(left):
        for j, other in enumerate(right[: len(total) - i - 1]):
            yield [-digit, -other, total[i + j + 1]]
    return total


def _binary_sum(literals: list[int], fresh: Iterator[int]) -> Circuit:
    """The bits of the number of true literals, lowest first."""
    bits, column = [], deque(literals)
    while column:
        carries: deque[int] = deque()
        while len(column) > 1:
            inputs = [column.popleft() for _ in range(min(3, len(column)))]
            low, high = next(fresh), next(fresh)
            for true, otherwise in _cases(inputs):
                yield [*otherwise, low if true % 2 else -low]
                yield [*otherwise, high if true >= 2 else -high]
            column.append(low)
            carries.append(high)
        bits.append(column[0])
        column = carries
    return bits


def _odd(literals: list[int], fresh: Iterator[int]) -> Clauses:
    """A fresh variable takes the place of two literals, as their parity, until three are left."""
    left = deque(literals)
    while len(left) > 3:
        x, y, parity = left.popleft(), left.popleft(), next(fresh)
        yield from ([x, y, -parity], [x, -y, parity], [-x, y, parity], [-x, -y, -parity])
        left.append(parity)
    yield from (otherwise for true, otherwise in _cases(left) if true % 2 == 0)


def _cases(literals: Sequence[int]) -> Iterator[tuple[int, list[int]]]:
    """For each choice of true literals: how many they are, and the clause that rules it out."""
    for values in product((False, True), repeat=len(literals)):
        yield sum(values), [-x if value else x for x, value in zip(literals, values, strict=True)]
