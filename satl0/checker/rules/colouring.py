"""The rule `colouring` proves the contradiction, since a graph in the formula has too few colours.

This example is about a ring of five vertices and two colours. One colour can take at most two of
the vertices, so two colours can't take all five:

    {"rule": "colouring", "vertices": [[1, 2], [3, 4], [5, 6], [7, 8], [9, 10]],
     "cases": [{"vertices": [0, 1, 2, 3, 4], "weights": [1, 1, 1, 1, 1], "tree": [1, 0, 0]}]}

The graph
---------
`vertices` has n rows of k literals, one for each colour. Vertices are numbered from 0 by row, and
colours from 0 by column. Both n and k are at least 1, and n + k is at most `MOST_VERTICES` of
`checker/colour_cases.py`. Each row must be a fact as a clause (see `__init__.py`).

The step lists no edges. They follow from the formula's own clauses of one or two literals, so no
earlier step changes the graph. A literal that is repeated in a clause counts once, and a *unit* is
the literal of a clause that has no other.

- Two different rows are neighbours if, for every colour, the formula has the clause that consists
  of the negations of their two literals.
- The numbers n to n + k - 1 are k more vertices, the *palette*. Vertex n + c stands for colour c.
  These are all neighbours of each other.
- A row is a neighbour of n + c if colour c is closed to it. That is so if the negation of its
  literal for c is a unit, or if the row has units and the first of them is in another column.

Any model gives this graph a colouring with k colours. Vertex n + c takes colour c. A row takes the
colour of its first unit or, if it has none, of any true literal. Neighbours then differ, even if
rows repeat or share variables. So the formula has no model if the cases rule out every colouring.

The cases
---------
`cases` is a binary tree in preorder: a node, its first subtree, and then its second. The list must
end exactly when the tree does.

An inner node is {"split": [u, v]}, with two different vertices that are not neighbours at that
node. In its first subtree they have the same colour, so each becomes a neighbour of all the other's
neighbours. No vertex is removed or renumbered. In its second subtree they differ, so they become
neighbours. Any colouring suits one of the two graphs. These are Zykov's splits.

A leaf is a *weighing*, which rules out k colours for the graph as it stands there. It lists one or
more distinct `vertices`, and their `weights`. Those are positive integers, the heaviest first. Its
*limit* is (the sum of the weights - 1) / k, rounded down. The vertices of one colour are an
independent set: no two are neighbours. If no independent set weighs more than the limit, then k
colours can't hold the whole weight. This is the bound of the fractional chromatic number, with safe
integer weights as in Held, Cook and Sewell (2012).

A weighing's tree
-----------------
The `tree` shows that no independent set is heavier than the limit. It too is a binary tree in
preorder that must end with its list. Each node has some *candidates* and some *room*, and claims
that no independent set of the candidates outweighs the room. The root has all the listed vertices,
and the limit.

- An entry i, from 1, is an inner node. The i-th listed vertex must be a candidate. The first
  subtree takes it: the candidates lose it and its neighbours, and the room falls by its weight. The
  second subtree leaves it out: the candidates lose only that vertex.
- An entry 0 is a leaf, where the candidates are divided into cliques. A clique starts with the
  first candidate that is left, in listed order. It then takes the first that is a neighbour of all
  its members, for as long as there is one. A clique costs the weight of its first vertex, which is
  its heaviest. The costs must add up to at most the room, so negative room always fails. That
  proves the claim, since an independent set has at most one vertex of each clique.

In the example the limit is 2. Taking vertex 0 leaves a room of 1 for the clique {2, 3}. Leaving it
out leaves a room of 2 for the cliques {1, 2} and {3, 4}.

A graph's certificate
---------------------
A lower bound for a graph is a certificate with a single such step, and shows that k + 1 colours are
needed. It is about the CNF in which the variable v * k + c + 1 says that vertex v has colour c,
both counted from 0. That CNF has a clause for each vertex, and one for each edge and colour. So
each row holds the k variables of one vertex, and an edge counts if its two rows have their colours
in the same order. The rows may be any of the vertices, in any order. `checker/graph_bound.py`
checks such a step without building the CNF.
"""

import numpy as np

from satl0.base.arrays import Array
from satl0.base.stored_fields import require
from satl0.checker.colour_cases import check_cases, read_cases
from satl0.checker.facts import Facts, ensure
from satl0.formula.limits import MAX_VARIABLES
from satl0.proof.steps import ColouringStep


def apply(facts: Facts, step: ColouringStep) -> None:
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
