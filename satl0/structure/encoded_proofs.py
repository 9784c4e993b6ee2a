"""Certificate steps for what unit propagation found. `checker/rules/` has their rules."""

import math
from collections import defaultdict
from collections.abc import Iterator

from satl0.proof.steps import EncodedAtMostStep, Step


def unit_step(literal: int, clause: list[int]) -> Step:
    return {"rule": "clause", "literal": literal, "clause": clause}


def group_step(
    group: list[int], clauses: list[list[int]], units: frozenset[int], passes: float = math.inf
) -> EncodedAtMostStep:
    """Each of the `clauses` implies its first literal. Together they must let each literal of the
    group make the others false, within so many `passes` over them.

    The checker visits the step's clauses once, for all literals of the group side by side. So a
    clause follows those that it depends on, and is repeated where they depend on it in turn.
    """
    ordered = list(_causes_first(clauses))
    everyone = (1 << len(group)) - 1
    # For each literal, a bit for each member of the group that is known to imply it.
    implied_by = defaultdict(int, {member: 1 << bit for bit, member in enumerate(group)})
    visits: list[list[int]] = []
    while any(implied_by[member] | implied_by[-member] != everyone for member in group):
        before, passes = len(visits), passes - 1
        for clause in ordered:
            members = everyone
            for other in clause[1:]:
                if -other not in units:
                    members &= implied_by[-other]
            if members & ~implied_by[clause[0]]:
                implied_by[clause[0]] |= members
                visits.append(clause)
        if len(visits) == before or passes < 0:
            raise ValueError("the clauses do not prove the group")
    return EncodedAtMostStep(
        rule="encoded_at_most", literals=group, bound=1, assumed=1, clauses=visits
    )


def _causes_first(clauses: list[list[int]]) -> Iterator[list[int]]:
    """A depth-first order, which is topological if there is no cycle."""
    unvisited = defaultdict(list)
    for clause in clauses:
        unvisited[clause[0]].append(clause)
    stack: list[int | list[int]] = list(unvisited)
    while stack:
        top = stack.pop()
        if isinstance(top, list):
            yield top
            continue
        for clause in unvisited.pop(top, ()):
            stack.append(clause)
            stack += [-other for other in clause[1:]]
