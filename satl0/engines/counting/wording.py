"""From a sum of at-most rows to an argument in the user's terms.

"At most 9 of these 11 are false" also reads "at least 2 are true". A variable cancels between a row
that needs it and a row that allows it, so how one row is read settles how its neighbours are.
Rows are read as the file wrote them where that adds up, and otherwise so that their literals are
positive.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from satl0.formula.formula import Formula
from satl0.proof.argument import Argument, CountedRow

_MOSTLY = 0.9  # of the literals; signs are less alike in a formula whose variables were flipped


class Term(NamedTuple):
    """At most `bound` of the literals are true."""

    times: int
    literals: list[int]
    bound: int
    is_link: bool

    def read(self, as_need: bool) -> CountedRow:
        if not as_need:
            return CountedRow("at most", self.bound, tuple(self.literals), self.times)
        negations = tuple(-literal for literal in self.literals)
        return CountedRow("at least", len(negations) - self.bound, negations, self.times)


def argument_of(terms: list[Term], room: int, units: list[int], formula: Formula) -> Argument:
    """`room` is what the sum leaves when the `units` hold, and all else has its best value."""
    fixed = _in_the_way(terms, units)
    links = tuple(term.read(as_need=False) for term in terms if term.is_link)
    terms = [term for term in terms if not term.is_link]
    written = {}
    if formula.origin:
        pairs = zip(formula.at_most, formula.origin.at_least.tolist(), strict=False)
        written = {(tuple(row), bound): at_least for (row, bound), at_least in pairs}
    rows: dict[int, CountedRow] = {}
    for sides in _connected_sides(terms):
        other_way = {number: not needs for number, needs in sides.items()}
        best = max(sides, other_way, key=lambda each: _familiarity(each, terms, written))
        rows |= {number: terms[number].read(needs) for number, needs in best.items()}
    in_order = [rows[number] for number in range(len(terms))]
    needs = tuple(row for row in in_order if row.relation == "at least")
    allows = tuple(row for row in in_order if row.relation == "at most")
    needed, allowed = (sum(row.times * row.count for row in side) for side in (needs, allows))
    return Argument(needs, allows, links, fixed, needed, allowed, elsewhere=room + needed - allowed)


def _in_the_way(terms: list[Term], units: list[int]) -> tuple[int, ...]:
    """The units that the sum counts as true literals, which leaves less for the others."""
    weight = Counter[int]()
    for term in terms:
        for literal in term.literals:
            weight[literal] += term.times
    return tuple(sorted((unit for unit in units if weight[unit] > weight[-unit]), key=abs))


def _connected_sides(terms: list[Term]) -> Iterator[dict[int, bool]]:
    """For each connected set of terms: which read "at least", if the first reads "at most"."""
    holders = defaultdict(list)
    for number, term in enumerate(terms):
        for literal in term.literals:
            holders[literal].append(number)
    placed: set[int] = set()
    for first in range(len(terms)):
        if first in placed:
            continue
        sides, queue = {first: False}, [first]
        for number in queue:
            for literal in terms[number].literals:
                for shared, side in (literal, sides[number]), (-literal, not sides[number]):
                    new = [other for other in holders.pop(shared, ()) if other not in sides]
                    sides |= dict.fromkeys(new, side)
                    queue += dict.fromkeys(new)
        placed.update(sides)
        yield sides


def _familiarity(
    sides: dict[int, bool], terms: list[Term], written: dict[tuple[tuple[int, ...], int], bool]
) -> tuple[bool, bool, int]:
    """Best is as the file has the rows; then with positive literals; then with small numbers."""
    is_as_written = all(
        written.get((tuple(terms[number].literals), terms[number].bound), needs) == needs
        for number, needs in sides.items()
    )
    rows = [terms[number].read(needs) for number, needs in sides.items()]
    signs = [literal > 0 for row in rows for literal in row.literals]
    return is_as_written, sum(signs) >= _MOSTLY * len(signs), -sum(row.count for row in rows)
