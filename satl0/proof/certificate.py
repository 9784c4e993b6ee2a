"""A certificate of unsatisfiability, and its file.

The file is JSON: {"format": "satl0 certificate", "format_version": 3, "steps": [...]}. Each step is
an object that names its `rule`, and all numbers are integers. `checker/rules/` specifies the steps.

A new rule needs a new version. A file is written in the oldest version that has all its rules.
"""

import json
from typing import Any, NamedTuple

from satl0.base.errors import InputError
from satl0.base.stored_fields import items, require_known_version
from satl0.base.strict_json import parse_json
from satl0.proof.steps import Step

FORMAT, FORMAT_VERSION = "satl0 certificate", 3
_VERSION_1_RULES = ("clause", "exactly_one", "sum")
_FIRST_VERSION_WITH = {
    **dict.fromkeys(_VERSION_1_RULES, 1),
    **dict.fromkeys(("counting", "parity", "encoded_at_most", "encoded_xor"), 2),
    **dict.fromkeys(("colouring", "counters", "longer_group"), 3),
}


class Certificate(NamedTuple):
    """Steps that end in a contradiction. Parsed steps may be any JSON, whatever their type says."""

    steps: list[Step]

    def to_bytes(self) -> bytes:
        """In the oldest version that has its rules, so that older checkers can read it too."""
        rules = map(rule_of, self.steps)
        version = max((_FIRST_VERSION_WITH.get(rule, FORMAT_VERSION) for rule in rules), default=1)
        stored = {"format": FORMAT, "format_version": version, "steps": self.steps}
        return json.dumps(stored, separators=(",", ":")).encode() + b"\n"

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


def rule_of(step: Any) -> Any:
    """A step of version 1 need not name its rule, which is known by the key of the same name."""
    if not isinstance(step, dict):
        return None
    return step.get("rule") or next((rule for rule in _VERSION_1_RULES if rule in step), None)
