"""Switches: literals that are added to every clause of a rule, so that the rule can be turned off.

A switch is *pure*: apart from unit clauses, no constraint has its negation. Its rule is on if a
unit clause, such as an assumption, makes it false. The rule's clauses then lose the literal.
Otherwise the switch may as well be true, and they are set aside.
"""

from typing import NamedTuple

import numpy as np

from satl0.base.arrays import Array, distinct
from satl0.formula.rows import Rows

# An input of an encoding may be pure too, but it isn't in so many clauses one after the other.
_CLAUSES_IN_A_RULE = 5


class Switches(NamedTuple):
    """`false` has all pure literals that a unit clause makes false. The switches among them are
    `on`, and the other switches are `off`."""

    false: Array
    on: Array
    off: Array


def find_switches(clauses: Rows, shared: Array) -> Switches:
    """The `shared` variables are in other kinds of constraint, so they are not pure."""
    literals, is_unit = clauses.literals, clauses.widths == 1
    places_of_units = clauses.starts[:-1][is_unit]
    longer = np.delete(literals, places_of_units) if len(places_of_units) else literals
    pure = _pure(longer)
    pure = pure[~np.isin(np.abs(pure), shared)]
    if not len(pure):
        return Switches(pure, pure, pure)
    places = np.flatnonzero(np.isin(literals, pure))
    places = places[np.argsort(literals[places], kind="stable")]
    occurring, rows = literals[places], np.searchsorted(clauses.starts, places, "right")
    gap = _CLAUSES_IN_A_RULE - 1
    opens_a_rule = (occurring[gap:] == occurring[:-gap]) & (rows[gap:] - rows[:-gap] == gap)
    switches = distinct(occurring[gap:][opens_a_rule])
    false = pure[np.isin(-pure, literals[places_of_units])]
    is_on = np.isin(switches, false)
    return Switches(false, switches[is_on], switches[~is_on])


def without_literals(clauses: Rows, false: Array) -> Rows:
    """A clause that would be left empty stays whole, and unit propagation finds that conflict."""
    if not len(false):
        return clauses
    is_false = np.isin(clauses.literals, false)
    is_whole = clauses.count(is_false) == clauses.widths
    return clauses.filter(~is_false | is_whole.repeat(clauses.widths))


def _pure(literals: Array) -> Array:
    highest = max(int(literals.max(initial=0)), -int(literals.min(initial=0)))
    if highest > len(literals):  # a mask by literal would outgrow the formula
        occurring = distinct(literals)
        return occurring[~np.isin(-occurring, occurring)]
    occurs = np.zeros(2 * highest + 1, bool)  # a negative literal counts from the end
    occurs[literals] = True
    every = np.arange(-highest, highest + 1)
    return every[occurs[every] & ~occurs[-every]]
