import numpy as np

from satl0.base.arrays import Array
from satl0.base.stored_fields import require
from satl0.checker.colour_cases import check_cases, read_cases
from satl0.checker.facts import Facts, ensure
from satl0.formula.limits import MAX_VARIABLES
from satl0.proof.steps import ColouringStep


def apply(facts: Facts, step: ColouringStep) -> None:
    """A model would colour a graph, and the cases show that it has too few colours for that.

    Give each vertex the colour of one true literal in its row: the first that is a unit, or else
    any. Then neighbours differ and no vertex has a closed colour, even if rows share variables.
    """
    cases = read_cases(step, facts.deadline)
    rows = cases.rows
    is_literal = (rows != 0) & (rows >= -MAX_VARIABLES) & (rows <= MAX_VARIABLES)
    require(is_literal.all(), "this is no literal")
    for row in step["vertices"]:
        facts.deadline.check()
        ensure(facts.has_clause(row))
    named, colours = rows[cases.named_rows], cases.named_colours
    closed = _closed_colours(facts, named, colours) if len(colours) else None
    check_cases(cases, facts.clauses_in_every_column(-named), closed, facts.deadline)
    facts.prove(0)


def _closed_colours(facts: Facts, rows: Array, colours: Array) -> Array:
    """For each row and each of these colours, whether units keep the vertex from having it."""
    is_denied = facts.are_units(-rows[:, colours])
    is_given = facts.are_units(rows)
    first_given = is_given.argmax(axis=1)
    has_another = is_given.any(axis=1, keepdims=True) & (first_given[:, None] != colours)
    # One unit that gives a colour closes all the others, so it makes for the smaller core.
    facts.rest_on_units(rows[np.arange(len(rows)), first_given][has_another.any(axis=1)])
    facts.rest_on_units(-rows[:, colours][is_denied & ~has_another])
    return is_denied | has_another
