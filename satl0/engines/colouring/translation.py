"""From the colouring in a formula to a plain graph, and from its colours back to a model.

Unit clauses and assumptions that give or forbid a colour become part of the graph, so they count in
a refutation and in a model. Any other constraints, such as symmetry breaking, do no harm to a
refutation. For a model, CaDiCaL gets a short try to fit the colour classes to them, and the engine
gives up if that fails.
"""

import numpy as np

from satl0.base.arrays import Array
from satl0.base.wording import counted
from satl0.cdcl.adapter import CADICAL, CdclSolver
from satl0.colouring.peeling import part_numbers
from satl0.formula.formula import Formula
from satl0.formula.graph import Graph
from satl0.formula.rows import Rows
from satl0.proof.finding import Finding, found_model, gave_up
from satl0.schedule.task import Task
from satl0.structure.colouring import ColouringForm

NO_COLOURING = "the formula is no graph colouring"
_MOST_CONFLICTS = 100  # with more, CDCL would be searching, and the model would be its own


def description(form: ColouringForm) -> tuple[str, ...]:
    vertices, colours = form.literals.shape
    edges = counted(len(form.graph.edges), "edges")
    graph = f"a colouring of {vertices:,} vertices and {edges} with {colours:,} colours"
    palette = "for the sake of the unit clauses, each colour counts as one more vertex"
    return (graph,) if form.allowed.all() else (graph, palette)


def is_the_bulk(form: ColouringForm, task: Task) -> bool:
    """Whether the colouring is most of the constraints. Only then is a model offered, since it
    would otherwise owe too little to the colouring for the engine to have the credit."""
    return 2 * form.covered > task.formula.constraints


def with_palette(form: ColouringForm) -> Graph:
    """If unit clauses close some colours, each colour gets a vertex of its own, after the others.

    These are neighbours of each other, and of the vertices to which their colour is closed.
    """
    if form.allowed.all():
        return form.graph
    vertices, colours = form.literals.shape
    among_themselves = vertices + np.transpose(np.triu_indices(colours, 1))
    closed = np.argwhere(~form.allowed) + np.array([0, vertices])
    edges = np.concatenate([form.graph.edges, among_themselves, closed])
    return Graph.of_pairs(vertices + colours, edges)


def model_of(colouring: Array, form: ColouringForm, task: Task, seen: tuple[str, ...]) -> Finding:
    """`colouring` is of the graph `with_palette`."""
    if not is_the_bulk(form, task):
        return gave_up(NO_COLOURING)
    vertices, colours = form.literals.shape
    if len(colouring) > vertices:
        colouring = np.argsort(colouring[vertices:])[colouring[:vertices]]
    is_chosen = colouring[:, None] == np.arange(colours)
    true = np.sort(np.abs(form.literals[is_chosen == (form.literals > 0)]))
    seen = (*description(form), *seen)
    if not task.formula.holds_for(true):
        if (fitted := _fitted(colouring, form, task.cnf)) is None:
            return gave_up("a colouring was found, but it doesn't fit the other constraints")
        true = fitted
        seen += ("CaDiCaL kept those classes, and fitted them to the other constraints",)
    return found_model(true[true <= task.formula.variables])._replace(seen=seen)


def _fitted(colouring: Array, form: ColouringForm, cnf: Formula) -> Array | None:
    """Keep the classes, and let CDCL give each a colour, and values to any other variables.

    That meets clauses that break symmetry or encode "at most one". Each connected part has its own
    classes, since nothing tells which of its colours is which of another's.
    """
    colours = form.literals.shape[1]
    classes = part_numbers(form.graph) * colours + colouring
    _, firsts, number = np.unique(classes, return_index=True, return_inverse=True)
    literals = (np.searchsorted(cnf.used, np.abs(form.literals)) + 1) * np.sign(form.literals)
    # All vertices of a class take the literals of its first.
    stand_in = np.arange(len(cnf.used) + 1)
    stand_in[np.abs(literals)] = literals[firsts[number]] * np.sign(literals)
    clauses = cnf.dense.clauses
    renamed = Rows(stand_in[np.abs(clauses.literals)] * np.sign(clauses.literals), clauses.starts)
    with CdclSolver(CADICAL) as solver:
        solver.add_clauses(_without_repeated_pairs(renamed))
        as_found = literals[firsts, colouring[firsts]].tolist()
        if not (solver.solve(as_found, _MOST_CONFLICTS) or solver.solve([], _MOST_CONFLICTS)):
            return None
        model = np.array(solver.model(), int)
    is_true = np.isin(np.abs(stand_in), model[model > 0]) == (stand_in > 0)
    return cnf.used[is_true[1:]]


def _without_repeated_pairs(clauses: Rows) -> Rows:
    """Most clauses come from edges, and all edges between two classes now have the same ones."""
    pairs = np.sort(clauses.table(2)).astype(np.int32)
    distinct_pairs = np.unique(pairs.view(np.int64)).view(np.int32).reshape(-1, 2)
    return Rows.from_table(distinct_pairs) + clauses.select(clauses.widths != 2)
