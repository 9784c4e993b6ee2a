"""What elimination modulo 2 can tell the engines after it: units and equivalences."""

from collections import defaultdict
from collections.abc import Generator

import numpy as np

from satl0.algebra.gf2 import Gf2System, set_bits
from satl0.formula.blocks import Block, Kind
from satl0.formula.rows import Rows
from satl0.proof.finding import Lemmas
from satl0.proof.steps import ParityStep, Step
from satl0.structure.parities import Parities

_MOST_LEMMAS = 2000
_MOST_CITED = 100_000  # equations in all steps together: about half a second for the checker
_EASY_LITERALS = 32  # if all sums are so short, CDCL finds them sooner than it could restart
_CLAUSES_FOR_A_LEMMA = 1000  # the checker reads all clauses, which a few lemmas don't repay


def refute_clause(
    parities: Parities, system: Gf2System, values: dict[int, int]
) -> Generator[int, None, list[Step] | None]:
    """The steps that refute the formula, if the equations make a whole clause false."""
    false = np.array([-v if value else v for v, value in values.items() if value <= 1], np.int32)
    clauses = parities.rest.clauses
    is_false = clauses.count(np.isin(clauses.literals, false)) == clauses.widths
    if not is_false.any():
        return None
    clause = clauses[int(is_false.argmax())]
    sums = yield from system.derivations([[v] for v in set(map(abs, clause))])
    if None in sums:
        return None
    steps = [parities.step(set_bits(used)) for used in sums if used]
    return [*steps, {"rule": "clause", "literal": 0, "clause": clause}]


def find_lemmas(
    parities: Parities, system: Gf2System, values: dict[int, int]
) -> Generator[int, None, Lemmas | None]:
    """Variables with the same values in random vectors of the kernel are likely to be equivalent,
    and the derivation settles it. Variable 0 stands for "false", so that a unit is such a pair."""
    evident = _evident_classes(parities.equations()[0])
    alike: dict[int, dict[int, int]] = defaultdict(dict, {0: {0: 0}})
    for variable, value in values.items():
        alike[value >> 1].setdefault(evident.get(variable, variable), variable)
    pairs = []
    for first, *others in (members.values() for members in alike.values()):
        pairs += [(other, first) for other in others]
    if len(pairs) * _CLAUSES_FOR_A_LEMMA <= len(parities.rest.clauses):
        return None
    # Those that other constraints mention are worth most.
    mentioned = set(parities.rest.used.tolist())
    pairs = sorted(pairs, key=lambda pair: pair[0] not in mentioned)[:_MOST_LEMMAS]
    sums = yield from system.derivations([filter(None, pair) for pair in pairs])
    clauses, steps, cited = [], [], 0
    for (variable, partner), used in zip(pairs, sums, strict=True):
        if used is None or cited + used.bit_count() > _MOST_CITED:
            continue
        cited += used.bit_count()
        steps.append(parities.step(set_bits(used)))
        same = -variable if values[variable] ^ values.get(partner, 0) else variable
        clauses += [[-same, partner], [same, -partner]] if partner else [[-same]]
        yield 15 * used.bit_count()
    if all(_literals_in(step) <= _EASY_LITERALS for step in steps):
        return None
    return Lemmas((Block(Kind.CLAUSE, Rows.of(clauses)),), [*steps])


def _literals_in(step: ParityStep) -> int:
    return sum(map(len, step["xors"])) + sum(len(row) for row, _ in step["counts"])


def _evident_classes(rows: list[set[int]]) -> dict[int, int]:
    """What CDCL sees by itself: the units that propagation finds, which are in class 0, and the
    equivalences that are then left. Gives each such variable's class, and uses up the rows."""
    rows_with = defaultdict(list)
    for row in rows:
        for variable in row:
            rows_with[variable].append(row)
    classes = {}
    units = [variable for row in rows if len(row) == 1 for variable in row]
    for unit in units:
        classes[unit] = 0
        for row in rows_with.pop(unit, ()):
            row.remove(unit)
            if len(row) == 1:
                units.extend(row)
    for first in rows_with:
        reached = [first]
        for variable in reached:
            if variable not in classes:
                classes[variable] = first
                reached += [v for row in rows_with[variable] if len(row) == 2 for v in row]
    return classes
