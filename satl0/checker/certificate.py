"""Certificates of unsatisfiability, checked in exact integers: see docs/certificates.md."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from satl0.base.errors import InputError
from satl0.base.stored_fields import items, require_known_version
from satl0.base.strict_json import parse_json
from satl0.checker.facts import MOST_BITS, Facts, Step
from satl0.checker.rules import RULES
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.runtime.deadline import NEVER, Deadline

FORMAT, FORMAT_VERSION = "satl0 certificate", 2
_VERSION_1_RULES = ("clause", "exactly_one", "sum")
_MOST_SUMS = 1000  # keeps a check quick; elimination writes 32 at most


@dataclass(frozen=True)
class Certificate:
    """Each step adds to the facts by one of the `RULES`, until they hold a contradiction."""

    steps: list[Step]

    def to_bytes(self) -> bytes:
        """In the oldest version that has its rules, so that older checkers can read it too."""
        is_old = all(_rule_of(step) in _VERSION_1_RULES for step in self.steps)
        version = 1 if is_old else FORMAT_VERSION
        stored = {"format": FORMAT, "format_version": version, "steps": self.steps}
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


def certificate_error(
    formula: Formula, certificate: Certificate, deadline: Deadline = NEVER
) -> str | None:
    """Why the certificate doesn't refute the formula, or None if it does."""
    facts = Facts(formula)
    if error := _follow(facts, certificate.steps, deadline):
        return error
    return None if 0 in facts.proven else "it ends without a contradiction"


def lemma_error(formula: Formula, steps: list[Step], lemmas: Iterable[Block]) -> str | None:
    """Why the steps don't derive these constraints from the formula, or None if they do."""
    facts = Facts(formula)
    if error := _follow(facts, steps):
        return error
    for block in lemmas:
        match block.kind:
            case Kind.CLAUSE:
                follows = all(map(facts.has_clause, block.rows))
            case Kind.EXACTLY_ONE:
                follows = all(facts.has_exactly(row, 1) for row in block.rows)
            case Kind.AT_MOST:
                follows = all(map(facts.has_at_most, block.rows, block.bounds.tolist()))
            case Kind.XOR:
                follows = all(map(facts.has_xor, block.rows))
            case _:  # no rule derives the other kinds
                follows = False
        if not follows:
            return f"its {block.kind.value} do not follow from its steps"
    return None


def _follow(facts: Facts, steps: list[Step], deadline: Deadline = NEVER) -> str | None:
    if sum(_rule_of(step) == "sum" for step in steps) > _MOST_SUMS:
        return f"it has more steps with a sum than the limit of {_MOST_SUMS:,}"
    for number, step in deadline.watching(enumerate(steps, 1)):
        try:
            if not RULES[_rule_of(step)](facts, step):
                return f"step {number} does not follow from the formula"
        except OverflowError:
            return f"step {number} has a number above the limit of {MOST_BITS} bits"
        except (LookupError, TypeError, ValueError):
            return f"step {number} is malformed"
        if 0 in facts.proven:
            break
    return None


def _rule_of(step: Any) -> Any:
    """Version 1 names no rule: each of its rules is known by the key of the same name."""
    if not isinstance(step, dict):
        return None
    return step.get("rule") or next((rule for rule in _VERSION_1_RULES if rule in step), None)
