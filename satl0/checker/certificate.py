"""Certificates of unsatisfiability, checked in exact integers. docs/engines.md has the format."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from satl0.errors import InputError
from satl0.formula.formula import Formula

FORMAT, FORMAT_VERSION = "satl0 certificate", 1
_MOST_UNKNOWNS = 20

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
            stored = json.loads(text, parse_float=refuse, parse_constant=refuse)
            if stored["format_version"] <= FORMAT_VERSION:
                return cls(list(stored["steps"]))
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{name} is a damaged certificate; write it again") from None
        raise InputError(f"{name} has a newer format; upgrade satl0")


def flaw(formula: Formula, certificate: Certificate) -> str | None:
    """Why the certificate doesn't refute the formula, or None if it does."""
    facts = _Facts(formula)
    for number, step in enumerate(certificate.steps, 1):
        try:
            if not facts.follows(step):
                return f"step {number} does not follow from the formula"
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return f"step {number} is malformed"
        if step["literal"] == 0:
            return None
        facts.true.add(step["literal"])
    return "it ends without a contradiction"


class _Facts:
    def __init__(self, formula: Formula) -> None:
        self.clauses = {frozenset(clause) for clause in formula.clauses}
        self.constraints = {tuple(sorted(row)) for row in formula.exactly_one}
        self.true: set[int] = set()

    def follows(self, step: Step) -> bool:
        assumed = -step["literal"]

        def is_true(literal: int) -> bool:
            return literal == assumed or literal in self.true

        if "clause" in step:
            clause = step["clause"]
            return frozenset(clause) in self.clauses and all(is_true(-x) for x in clause)
        if "exactly_one" in step:
            row = step["exactly_one"]
            violated = sum(map(is_true, row)) > 1 or all(is_true(-x) for x in row)
            return violated and self._has_exactly_one(row)

        # The sum of the equations "true literals - 1 = 0", as constant + coefficients . x
        modulus, constant, coefficients = step["modulus"], 0, Counter[int]()
        for multiplier, row in step["sum"]:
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
        reachable = {constant % modulus}
        for coefficient in unknown:
            reachable |= {(value + coefficient) % modulus for value in reachable}
        return 0 not in reachable

    def _has_exactly_one(self, row: list[int]) -> bool:
        """Stated as such, or as a clause with a binary clause against each pair."""
        return tuple(sorted(row)) in self.constraints or (
            frozenset(row) in self.clauses
            and all(frozenset((-a, -b)) in self.clauses for a, b in combinations(row, 2))
        )
