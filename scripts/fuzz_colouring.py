"""Give `pieces` and `tabu` small colourings in disguise, and compare with MiniSat.

The engines' own findings are judged, before the checks that would hide a wrong one.

Usage: python -m scripts.fuzz_colouring [FORMULAS [SEED]]
"""

import sys
from collections import Counter

import numpy as np
from pysat.solvers import Solver

from satl0 import Formula
from satl0.base.status import Status
from satl0.checker.certificate import certificate_error
from satl0.engines.table import ENGINES
from satl0.formula.graph import Graph, colour_variables
from satl0.reduction.cnf import to_cnf
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import finish
from satl0.schedule.task import Task
from tests import colourings

_MOST_WORK = {"pieces": np.inf, "tabu": 0.02}  # seconds


def fuzz(formulas: int, seed: int) -> Counter[str]:
    rng, outcomes = np.random.default_rng(seed), Counter()
    for number in range(formulas):
        formula = _any_colouring(rng)
        with Solver(name="minisat22", bootstrap_with=to_cnf(formula).clauses) as solver:
            expected = Status.SAT if solver.solve() else Status.UNSAT
        for name, seconds in _MOST_WORK.items():
            search = ENGINES[name].cut_short(seconds).start(Task(formula, number))
            finding, context = finish(search, NEVER), (name, seed, number)
            assert finding.status in (expected, Status.UNKNOWN), context
            if finding.status == Status.SAT:
                assert formula.holds_for(finding.evidence.true_variables), context
            if finding.status == Status.UNSAT:
                assert certificate_error(formula, finding.evidence) is None, context
                [step] = finding.evidence.steps
                outcomes["with splits"] += len(step["cases"]) > 1
            outcomes[f"{name} {finding.status}"] += 1
    return outcomes


def _any_colouring(rng: np.random.Generator) -> Formula:
    """The graph has about as many edges as its colours can bear."""
    colours, seed = int(rng.integers(2, 6)), int(rng.integers(2**32))
    parts = [_near_the_threshold(colours, rng) for _ in range(rng.choice([1, 1, 2, 3]))]
    if colours > 2 and rng.random() < 0.3:
        parts = [_mycielskian(_wheel(rng.choice([5, 7]), hubs=colours - 3))]
        if rng.random() < 0.5:  # without any one of its edges, the colours are enough
            parts = [parts[0]._replace(edges=np.delete(parts[0].edges, rng.integers(20), axis=0))]
    graph = colourings.side_by_side(*parts)
    has = colour_variables(graph.vertices, colours)
    extra = [
        [],
        colourings.random_clauses(has, rng.integers(1, 12), 1, seed, negated=0.8),
        colourings.random_clauses(has, rng.integers(1, 9), rng.integers(2, 4), seed),
        colourings.symmetry_breaking(graph, colours),
    ][rng.integers(4)]
    at_most_one = colourings.AT_MOST_ONE[rng.integers(len(colourings.AT_MOST_ONE))]
    return colourings.disguised_colouring(
        graph, colours, seed, at_most_one=at_most_one, extra=extra, repeated=rng.choice([0, 0.2])
    ).formula


def _near_the_threshold(colours: int, rng: np.random.Generator) -> Graph:
    vertices = int(rng.integers(colours + 1, 26))
    degree = rng.uniform(0.5, 1.1) * {2: 1.5, 3: 4, 4: 7, 5: 10}[colours]
    return colourings.random_graph(vertices, degree / vertices, int(rng.integers(2**32)))


def _wheel(rim: int, hubs: int) -> Graph:
    """A cycle, and vertices that are neighbours of all."""
    around = [(vertex, (vertex + 1) % rim) for vertex in range(rim)]
    spokes = [(hub, other) for hub in range(rim, rim + hubs) for other in range(hub)]
    return Graph.of_pairs(rim + hubs, np.array(around + spokes))


def _mycielskian(graph: Graph) -> Graph:
    """It needs one colour more, but its l1 value is hardly higher, so refuting it takes splits."""
    n, edges = graph.vertices, graph.edges
    spokes = [(n + vertex, 2 * n) for vertex in range(n)]
    shadows = np.concatenate([edges, edges[:, ::-1]]) + np.array([0, n])
    return Graph.of_pairs(2 * n + 1, np.concatenate([edges, shadows, spokes]))


if __name__ == "__main__":
    formulas = int(sys.argv[1]) if sys.argv[1:] else 5000
    seed = int(sys.argv[2]) if sys.argv[2:] else 1
    for outcome, count in sorted(fuzz(formulas, seed).items()):
        print(outcome, count)
