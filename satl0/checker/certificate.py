"""Certificates of unsatisfiability, checked in exact integers. docs/engines.md has the format."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

from satl0.base.errors import InputError
from satl0.base.stored_fields import items, require, require_known_version
from satl0.base.strict_json import parse_json
from satl0.formula.formula import Formula

FORMAT, FORMAT_VERSION = "satl0 certificate", 1
# These keep a check quick. Elimination writes numbers below 2^20, and 32 sums at most.
_MOST_BITS = 64
_MOST_SUMS = 1000
_MOST_UNKNOWNS = 20  # in one sum

Step = dict[str, Any]


@dataclass(frozen=True)
class Certificate:
    """Each step proves its literal: were that false, the step's constraint could not be met.
    The last step's literal is 0, for which nothing is assumed."""

    steps: list[Step]

    def to_bytes(self) -> bytes:
        stored = {"format": FORMAT, "format_version": FORMAT_VERSION, "steps": self.steps}
        return json.dumps(stored).encode() + b"\n"

    @classmethod
    def parse(cls, text: str, name: str) -> "Certificate":
        def refuse(_: str) -> None:
            raise ValueError("only integers are exact")

        try:
            stored = parse_json(text, parse_float=refuse, parse_constant=refuse)
            require_known_version(stored["format_version"], FORMAT_VERSION, name)
            return cls(items(stored["steps"]))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{name} is a damaged certificate; write it again") from None


def certificate_error(formula: Formula, certificate: Certificate) -> str | None:
    """Why the certificate doesn't refute the formula, or None if it does."""
    if sum(isinstance(step, dict) and "sum" in step for step in certificate.steps) > _MOST_SUMS:
        return f"it has more steps with a sum than the limit of {_MOST_SUMS:,}"
    facts = _Facts(formula)
    for number, step in enumerate(certificate.steps, 1):
        try:
            if not facts.follows(step):
                return f"step {number} does not follow from the formula"
        except OverflowError:
            return f"step {number} has a number above the limit of {_MOST_BITS} bits"
        except (LookupError, TypeError, ValueError):
            return f"step {number} is malformed"
        if step["literal"] == 0:
            return None
        facts.true.add(step["literal"])
    return "it ends without a contradiction"


def _integer(value: Any) -> int:
    if type(value) is not int:
        raise TypeError("only integers are exact")
    if value.bit_length() > _MOST_BITS:
        raise OverflowError
    return value


def _literals(row: Any) -> list[int]:
    return [_integer(literal) for literal in items(row)]


def _subset_sums(start: int, terms: list[int], modulus: int) -> set[int]:
    sums = {start % modulus}
    for term in terms:
        sums |= {(value + term) % modulus for value in sums}
    return sums


class _Facts:
    def __init__(self, formula: Formula) -> None:
        self.clauses = {frozenset(clause) for clause in formula.clauses}
        self.constraints = {tuple(sorted(row)) for row in formula.exactly_one}
        self.true: set[int] = set()
        self.spelt_out: set[frozenset[int]] = set()

    def follows(self, step: Step) -> bool:
        assumed = -_integer(step["literal"])

        def is_true(literal: int) -> bool:
            return literal == assumed or literal in self.true

        if "clause" in step:
            clause = _literals(step["clause"])
            return frozenset(clause) in self.clauses and all(is_true(-x) for x in clause)
        if "exactly_one" in step:
            row = _literals(step["exactly_one"])
            violated = sum(map(is_true, row)) > 1 or all(is_true(-x) for x in row)
            return violated and self._has_exactly_one(row)

        # The sum of the equations "true literals - 1 = 0", as constant + coefficients . x
        modulus, constant, coefficients = _integer(step["modulus"]), 0, Counter[int]()
        require(modulus > 0, "a modulus is positive")
        terms = [(_integer(multiplier), _literals(row)) for multiplier, row in items(step["sum"])]
        for multiplier, row in terms:
            if not self._has_exactly_one(row):
                return False
            constant += multiplier * (sum(x < 0 for x in row) - 1)
            for x in row:
                coefficients[abs(x)] += multiplier if x > 0 else -multiplier
        constant += sum(c for variable, c in coefficients.items() if is_true(variable))
        unknown = [
            c for v, c in coefficients.items() if c % modulus and not (is_true(v) or is_true(-v))
        ]
        if len(unknown) > _MOST_UNKNOWNS:
            return False
        # The sum is 0 if one half of the unknowns cancels the other: 2^11 values to list, not 2^20.
        one_half = _subset_sums(constant, unknown[::2], modulus)
        return one_half.isdisjoint(_subset_sums(0, [-c for c in unknown[1::2]], modulus))

    def _has_exactly_one(self, row: list[int]) -> bool:
        """Stated as such, or as a clause with a binary clause against each pair."""
        if tuple(sorted(row)) in self.constraints:
            return True
        clause = frozenset(row)
        repeats = [(x, x) for x, times in Counter(row).items() if times > 1]
        # A clause's pairs are looked up once, however often the certificate names it.
        unchecked = chain(repeats, () if clause in self.spelt_out else combinations(clause, 2))
        if clause in self.clauses and all(
            frozenset((-a, -b)) in self.clauses for a, b in unchecked
        ):
            self.spelt_out.add(clause)
            return True
        return False
