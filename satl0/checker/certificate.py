"""Certificates of unsatisfiability, checked in exact integers. docs/engines.md has the format."""

import json
from dataclasses import dataclass
from typing import Any

from satl0.base.errors import InputError
from satl0.base.stored_fields import items, require_known_version
from satl0.base.strict_json import parse_json
from satl0.checker.rules import MOST_BITS, RULES, Facts, Step, integer
from satl0.formula.formula import Formula

FORMAT, FORMAT_VERSION = "satl0 certificate", 1
_VERSION_1_RULES = ("clause", "exactly_one", "sum")
_MOST_SUMS = 1000  # keeps a check quick; elimination writes 32 at most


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
    if sum(_rule_of(step) == "sum" for step in certificate.steps) > _MOST_SUMS:
        return f"it has more steps with a sum than the limit of {_MOST_SUMS:,}"
    facts = Facts(formula)
    for number, step in enumerate(certificate.steps, 1):
        try:
            literal = integer(step["literal"])
            facts.assumed = -literal
            if not RULES[_rule_of(step)](facts, step):
                return f"step {number} does not follow from the formula"
        except OverflowError:
            return f"step {number} has a number above the limit of {MOST_BITS} bits"
        except (LookupError, TypeError, ValueError):
            return f"step {number} is malformed"
        if literal == 0:
            return None
        facts.proven.add(literal)
    return "it ends without a contradiction"


def _rule_of(step: Any) -> Any:
    """Version 1 names no rule: each of its rules is known by the key of the same name."""
    if not isinstance(step, dict):
        return None
    return step.get("rule") or next((rule for rule in _VERSION_1_RULES if rule in step), None)
