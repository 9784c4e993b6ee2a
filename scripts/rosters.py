"""Tight rosters, written with PySAT's CardEnc as people usually write them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pysat.card import CardEnc, EncType
from pysat.formula import CNFPlus, IDPool

COUNTING_ENCODINGS = [
    "seqcounter",
    "totalizer",
    "mtotalizer",
    "kmtotalizer",
    "sortnetwrk",
    "cardnetwrk",
]


class Roster(NamedTuple):
    """Each post needs so many people every day, and nobody has two posts on a day.

    The people's limits add up to just the duties that there are, or to `short` fewer. With `rests`,
    nobody works six days running, or has the first post on the day after the last.
    """

    people: int
    days: int
    posts: int
    need: int
    short: int = 0
    rests: bool = False

    def rules(self, encoding: str) -> Iterator[CNFPlus]:
        """With the encoding "native", they are at-most constraints."""
        people, days, posts = map(range, self[:3])
        pool = IDPool(start_from=self.people * self.days * self.posts + 1)
        how = {"vpool": pool, "encoding": getattr(EncType, encoding)}

        def duties(who, when, where) -> list[int]:
            return [
                (p * self.days + d) * self.posts + s + 1 for p in who for d in when for s in where
            ]

        for day in days:
            for post in posts:
                yield CardEnc.atleast(duties(people, [day], [post]), self.need, **how)
        each, with_one_more = divmod(self.days * self.posts * self.need - self.short, self.people)
        for person in people:
            limit = each + (person < with_one_more)
            yield CardEnc.atmost(duties([person], days, posts), limit, **how)
            for day in days:
                yield CardEnc.atmost(duties([person], [day], posts), 1, **how)
                if self.rests and day >= 5:
                    yield CardEnc.atmost(duties([person], days[day - 5 : day + 1], posts), 5, **how)
                if self.rests and day >= 1:
                    late_and_early = duties([person], [day - 1, day], posts)[self.posts - 1 :][:2]
                    yield CardEnc.atmost(late_and_early, 1, **how)

    def cnf(self, encoding: str) -> CNFPlus:
        whole = CNFPlus()
        for rule in self.rules(encoding):
            whole.extend(rule.clauses)
            for literals, bound in rule.atmosts:
                whole.append([literals, bound], is_atmost=True)
        return whole


def switched(rules: Iterable[Iterable[list[int]]]) -> tuple[list[list[int]], list[int]]:
    """The clauses and the switches, one for each rule, numbered after the other variables."""
    rules = [list(rule) for rule in rules]
    highest = max(abs(x) for rule in rules for clause in rule for x in clause)
    switches = list(range(highest + 1, highest + len(rules) + 1))
    return [[*c, -s] for rule, s in zip(rules, switches, strict=True) for c in rule], switches
