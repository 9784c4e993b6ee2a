"""A core as `c` lines, and as JSON."""

from collections.abc import Iterator

from satl0.bench.text import printable
from satl0.cli.sentences import checkers
from satl0.solving.answer import Answer
from satl0.solving.cores.members import Constraint

_ITEM_RULES = {
    "exactly_one": "is covered exactly once",
    "coloured": "is covered at most once, or in one colour",
}


def core_json(answer: Answer) -> list[object]:
    return [each if isinstance(each, int) else vars(each) for each in answer.core or ()]


def core_comments(answer: Answer) -> Iterator[str]:
    core = answer.core or []
    if not core:
        yield "core: empty; the formula is unsatisfiable without the assumptions"
    else:
        noun = "assumption" if isinstance(core[0], int) else "constraint"
        verdict = "minimal" if answer.core_is_minimal else "which may not be minimal"
        yield f"core: {len(core)} {noun}{'s' * (len(core) > 1)}, {verdict}"
        if noun == "assumption":
            yield "core assumptions: " + " ".join(map(str, core))
        yield from (
            f"core {_describe(each, answer)}" for each in core if isinstance(each, Constraint)
        )
    yield f"core checked by: {checkers(answer.core_checked_by)}"


def _describe(constraint: Constraint, answer: Answer) -> str:
    if constraint.item is not None:
        return f"item {printable(str(constraint.item))} {_item_rule(constraint, answer)}"
    place = f"line {constraint.line}" if constraint.line else f"constraint {constraint.index}"
    return f"{place}: {constraint.text}"


def _item_rule(constraint: Constraint, answer: Answer) -> str:
    if constraint.bound is None:
        return _ITEM_RULES[constraint.kind]
    assert answer.names is not None
    rule = answer.names.bound_in_words(constraint.item, constraint.literals, constraint.bound)
    return f"is covered {rule}"
