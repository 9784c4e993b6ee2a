"""Find a graph colouring in a formula, whatever its variables are called.

Which rows are vertices, and which literals are the same colour, is guessed. The edges are then
read off the clauses, so a wrong guess gives a smaller graph, and never a false one.

Each vertex must have a clause, or an exactly-one constraint, with a literal for every colour. Each
edge must have a clause of two literals for every colour. Variables may be negated, clauses may come
in any order, and those that allow a vertex only one colour may be there or not. Colourings that use
the bits of a colour's number, or at-most constraints for the edges, are not recognised.
"""

from typing import NamedTuple

import numpy as np

from satl0.base.arrays import Array
from satl0.formula.formula import Formula
from satl0.formula.graph import Graph
from satl0.formula.rows import Rows
from satl0.structure.colouring_labels import Exclusions, colours_by_position
from satl0.structure.colouring_vertices import likely_vertices, occurrences_in, pairs_and_others

_PAIRS_AT_ONCE = 1 << 15  # so that the arrays of each step stay in the cache


class ColouringForm(NamedTuple):
    """`literals[v, c]` is true if vertex v has colour c. Each row is a clause or an exactly-one
    constraint of the formula, no variable comes twice, and there are at least two colours.

    `graph` joins u and v if, and only if, the formula has the clause (-literals[u, c],
    -literals[v, c]) for every colour c. It has an edge.

    `allowed[v, c]` is false if -literals[v, c] is a unit clause, or if the row has literals that
    are unit clauses and this is not the first of them.

    A clause that only repeats one or two literals counts as the shorter one.

    `covered` counts the constraints that are a vertex's row, a clause of an edge, a clause against
    two colours of one vertex, or a unit clause on a colour. Repeats count.
    """

    literals: Array
    graph: Graph
    allowed: Array
    covered: int


def find_colouring(formula: Formula) -> ColouringForm | None:
    """The colouring that most of the formula's clauses of two literals point to, if any."""
    # Renaming is slow, so it waits until an entry for each variable would outgrow the formula.
    compact = formula.dense if formula.variables > formula.size else formula
    pairs, others = pairs_and_others(compact)
    if len(pairs) < 2:
        return None
    best = None
    for rows in likely_vertices(pairs, others, compact):
        form = _form(rows, pairs, others, compact)
        if form and (best is None or form.covered > best.covered):
            best = form
            if 2 * best.covered > formula.constraints:
                break
    if best is None or compact is formula:
        return best
    return best._replace(literals=formula.used[np.abs(best.literals) - 1] * np.sign(best.literals))


def _form(rows: Array, pairs: Array, others: Rows, formula: Formula) -> ColouringForm | None:
    """The colouring whose vertices are these rows."""
    vertices, colours = rows.shape
    exclusions, copies, at_most_one_clauses = _exclusions(rows, pairs, formula.variables)
    colour_at = colours_by_position(exclusions, vertices, colours)
    if colour_at is None:
        return None
    literals = np.empty_like(rows)
    np.put_along_axis(literals, colour_at, rows, axis=1)

    lower, higher, sizes, lower_position, higher_position = exclusions
    lower_colour = colour_at.take(np.repeat(lower * colours, sizes) + lower_position)
    higher_colour = colour_at.take(np.repeat(higher * colours, sizes) + higher_position)
    is_one_colour, firsts = lower_colour == higher_colour, sizes.cumsum() - sizes
    is_edge = np.add.reduceat(is_one_colour, firsts, dtype=np.int32) == colours
    graph = Graph(vertices, np.stack([lower[is_edge], higher[is_edge]], axis=1))
    edge_clauses = int(copies.sum(where=is_one_colour & np.repeat(is_edge, sizes)))

    allowed, units = _allowed(literals, pairs, formula)
    vertex_rows = _copies_of(rows, others.table(colours), formula.variables)
    if colours == 2:
        vertex_rows += _copies_of(rows, pairs, formula.variables)
    covered = vertex_rows + edge_clauses + at_most_one_clauses + units
    return ColouringForm(literals, graph, allowed, covered)


def _by_literal(literals: Array, values: Array, variables: int) -> Array:
    """An array that is indexed by a literal, with -1 for all but these."""
    table = np.full(2 * variables + 1, -1, np.int32)
    table[literals] = values
    return table


def _exclusions(rows: Array, pairs: Array, variables: int) -> tuple[Exclusions, Array, int]:
    """The clauses against colours of two vertices, and how often each of them comes; and the number
    of clauses against two colours of one vertex."""
    vertices, colours = rows.shape
    position_bits = (colours - 1).bit_length()
    vertex_bits = (vertices - 1).bit_length()
    # A key's bits are the lower vertex, the higher, and their positions. That is at most 60 bits.
    keys, at_most_one_clauses = _keys(rows, pairs, variables, vertex_bits, position_bits)
    keys.sort()
    firsts, copies = _runs(keys)
    keys = keys[firsts]
    firsts, sizes = _runs(keys >> 2 * position_bits)

    def field(packed: Array, shift: int, bits: int) -> Array:
        return (packed >> shift).astype(np.int32) & ((1 << bits) - 1)

    exclusions = Exclusions(
        lower=field(keys[firsts], 2 * position_bits + vertex_bits, vertex_bits),
        higher=field(keys[firsts], 2 * position_bits, vertex_bits),
        sizes=sizes,
        lower_position=field(keys, position_bits, position_bits),
        higher_position=field(keys, 0, position_bits),
    )
    return exclusions, copies, at_most_one_clauses


def _keys(
    rows: Array, pairs: Array, variables: int, vertex_bits: int, position_bits: int
) -> tuple[Array, int]:
    """A key for each clause against colours of two vertices, and how many are within one."""
    vertices, colours = rows.shape
    codes = (np.arange(vertices)[:, None] << position_bits) + np.arange(colours)
    code_of_negation = _by_literal(-rows, codes, variables)
    keys, at_most_one_clauses = [], 0
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        ends = code_of_negation.take(pairs[start : start + _PAIRS_AT_ONCE]).T
        lower, higher = np.minimum(*ends), np.maximum(*ends)
        lower_vertex, higher_vertex = lower >> position_bits, higher >> position_bits
        is_on_colours, is_within = lower >= 0, lower_vertex == higher_vertex
        at_most_one_clauses += int(np.count_nonzero(is_on_colours & is_within & (lower != higher)))
        key = (lower_vertex.astype(np.int64) << vertex_bits) | higher_vertex
        for code in (lower, higher):
            key <<= position_bits
            key |= code & ((1 << position_bits) - 1)
        keys.append(key[is_on_colours & ~is_within])
    return np.concatenate(keys), at_most_one_clauses


def _runs(values: Array) -> tuple[Array, Array]:
    """Where each run of equal values starts, and its length."""
    is_bound = np.ones(len(values) + 1, bool)
    is_bound[1:-1] = values[1:] != values[:-1]
    bounds = np.flatnonzero(is_bound).astype(np.int32)
    return bounds[:-1], np.diff(bounds)


def _allowed(literals: Array, pairs: Array, formula: Formula) -> tuple[Array, int]:
    """The colours that the unit clauses leave to each vertex, and how many units are on colours."""
    repeated = pairs[pairs[:, 0] == pairs[:, 1], :1]
    units = occurrences_in(np.append(formula.clauses.table(1), repeated), formula.variables)
    demands, bans = units[literals], units[-literals]
    allowed = bans == 0
    decided = np.flatnonzero(demands.any(axis=1))
    allowed[decided] &= np.arange(literals.shape[1]) == (demands[decided] > 0).argmax(1)[:, None]
    return allowed, int(demands.sum() + bans.sum())


def _copies_of(rows: Array, table: Array, variables: int) -> int:
    """How many rows of the table are one of `rows`, in any order."""
    colours = rows.shape[1]
    numbers = _by_literal(rows, np.arange(rows.size).reshape(rows.shape), variables).take(table)
    numbers = np.sort(numbers[numbers[:, 0] >= 0])
    expected = numbers[:, :1] // colours * colours + np.arange(colours)
    return int((numbers == expected).all(axis=1).sum())
