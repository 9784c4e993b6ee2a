"""A refutation by counting, in words and rows that a person can add up."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from satl0.base.wording import counted

_MOST_KINDS_TOLD = 3  # of row, on one side of the sentence


def row_in_words(how_many: str, literals: Iterable[int]) -> str:
    """Such as "at least 2 of 1 2 3", for the rows of an argument and the members of a core."""
    return f"{how_many} of {' '.join(map(str, literals)) or 'no literals'}"


@dataclass(frozen=True)
class CountedRow:
    """`relation` is "at least" or "at most". The sum takes the row so many `times`."""

    relation: str
    count: int
    literals: tuple[int, ...]
    times: int = 1

    def __str__(self) -> str:
        rule = row_in_words(f"{self.relation} {self.count}", self.literals)
        return rule if self.times == 1 else f"{rule}, counted {self.times} times"


@dataclass(frozen=True)
class Argument:
    """The rows that need true literals need more than the other rows allow.

    Mostly both sides count the same literals. Where they don't, the side that needs can have up to
    `elsewhere` more true literals than the side that allows. That number may be negative. It takes
    account of the `fixed` literals, which are true in any case, and of the `links`: rows that tie
    the literals of one side to those of the other.
    """

    needs: tuple[CountedRow, ...] = field(repr=False)
    allows: tuple[CountedRow, ...] = field(repr=False)
    links: tuple[CountedRow, ...] = field(repr=False)
    fixed: tuple[int, ...] = field(repr=False)
    needed: int
    allowed: int
    elsewhere: int

    def __str__(self) -> str:
        """Such as "42 rows need 2 each, 84 in all; 11 rows allow 7 each, 77 in all"."""
        parts = [_side(self.needs, "need", self.needed), _side(self.allows, "allow", self.allowed)]
        if self.elsewhere < 0:
            parts.append(f"{counted(-self.elsewhere, 'are', 'is')} taken in any case")
        elif not self.allows:
            parts.append(f"at most {self.elsewhere:,} can be true")
        elif self.elsewhere:
            parts.append(f"at most {self.elsewhere:,} can come from elsewhere")
        if self.links:
            parts.append(f"{counted(len(self.links), 'rows link', 'row links')} the two")
        if self.fixed:
            parts.append(f"this rests on {counted(len(self.fixed), 'fixed literals')}")
        return "; ".join(filter(None, parts))

    def details(self) -> Iterator[str]:
        """A line for each row, and one for the fixed literals."""
        yield from map(str, (*self.needs, *self.allows, *self.links))
        if self.fixed:
            yield f"fixed: {' '.join(map(str, self.fixed))}"


def _side(rows: tuple[CountedRow, ...], verb: str, total: int) -> str:
    kinds = sorted(Counter((row.count, row.times) for row in rows).items())
    is_weighted = any(row.times > 1 for row in rows)
    if len(kinds) > _MOST_KINDS_TOLD:
        least, most = kinds[0][0][0], kinds[-1][0][0]
        each = f"{most:,}" if least == most else f"from {least:,} to {most:,}"
        told = f"{len(rows):,} rows {verb} {each} each" + " and have weights" * is_weighted
    else:
        told = " and ".join(_kind(number, verb, *kind) for kind, number in kinds)
    return f"{told}, {total:,} in all" if len(rows) > 1 or is_weighted else told


def _kind(rows: int, verb: str, count: int, times: int) -> str:
    told = f"{counted(rows, f'rows {verb}', f'row {verb}s')} {count:,}" + " each" * (rows > 1)
    return told if times == 1 else f"{told} (counted {times:,} times)"
