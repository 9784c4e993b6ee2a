import sys
import threading
from functools import partial
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from pysat.card import CardEnc, EncType

from satl0.algebra.violations import ViolationProgram
from satl0.base import kernels
from satl0.base.status import Status
from satl0.checker.certificate import certificate_error, lemma_error
from satl0.engines.counting.engine import counting
from satl0.formula.blocks import Kind
from satl0.formula.formula import Formula
from satl0.runtime import turns
from satl0.runtime.deadline import NEVER
from satl0.schedule.task import Task
from satl0.structure.direct_groups import KERNEL, find_direct_groups
from tests.helpers import brute_force, planted_3sat, raced, random_formula, satisfies

pytestmark = pytest.mark.skipif(not kernels.is_built(KERNEL), reason="needs the compiled kernel")


finish = partial(turns.finish, deadline=NEVER)


def count(formula):
    return finish(counting(Task(formula)))


def at_most(literals, bound):
    return [[-x for x in choice] for choice in combinations(literals, bound + 1)]


def exactly(literals, number):
    return at_most(literals, number) + at_most([-x for x in literals], len(literals) - number)


def seats(pigeons, holes):
    by_pigeon = [[p * holes + h + 1 for h in range(holes)] for p in range(pigeons)]
    return by_pigeon, [list(column) for column in zip(*by_pigeon, strict=True)]


def pigeonhole(pigeons, holes, capacity=1, functional=False, onto=False):
    by_pigeon, by_hole = seats(pigeons, holes)
    clauses = by_pigeon + [c for hole in by_hole for c in at_most(hole, capacity)]
    if functional:
        clauses += [c for pigeon in by_pigeon for c in at_most(pigeon, 1)]
    return clauses + (by_hole if onto else [])


def tiling(side, removed, length=2):
    cells = {cell: [] for cell in product(range(side), repeat=2) if cell not in removed}
    tile = 0
    for (x, y), (dx, dy) in product(cells, [(0, 1), (1, 0)]):
        under = [(x + i * dx, y + i * dy) for i in range(length)]
        if all(cell in cells for cell in under):
            tile += 1
            for cell in under:
                cells[cell].append(tile)
    return [clause for tiles in cells.values() for clause in exactly(tiles, 1)]


def two_partitions(groups, seed=0):
    """At most two of every four are true, and at most two false: but one group of five each."""
    rng, clauses = Random(seed), []
    for sign in (1, -1):
        order = [sign * v for v in rng.sample(range(1, 4 * groups + 2), 4 * groups + 1)]
        for part in [order[:5]] + [order[i : i + 4] for i in range(5, len(order), 4)]:
            clauses += at_most(part, 2)
    return clauses


def with_noise(clauses, extra, seed=0):
    rng, variables = Random(seed), range(1, Formula(clauses).variables + 1)
    noise = [[rng.choice([v, -v]) for v in rng.sample(variables, 3)] for _ in range(extra)]
    return clauses + noise


def disguised(clauses, seed=0):
    rng, n = Random(seed), Formula(clauses).variables
    names = [0] + [rng.choice([v, -v]) for v in rng.sample(range(1, 2 * n), n)]
    renamed = [[names[x] if x > 0 else -names[-x] for x in clause] for clause in clauses]
    return Formula(rng.sample([rng.sample(c, len(c)) for c in renamed], len(renamed)))


def encoded_pigeonhole(pigeons, holes, encoding):
    (clauses, by_hole), top = seats(pigeons, holes), pigeons * holes
    for hole in by_hole:
        encoded = CardEnc.atmost(hole, 1, top_id=top, encoding=encoding)
        clauses, top = clauses + encoded.clauses, encoded.nv
    return clauses


def behind_implications(pigeons, holes):
    by_pigeon, by_hole = seats(pigeons, holes)
    n = pigeons * holes
    links = [[-v, v + n] for v in range(1, n + 1)]
    return by_pigeon + links + [c for hole in by_hole for c in at_most([v + n for v in hole], 1)]


IMPOSSIBLE = {
    "pigeons": pigeonhole(9, 8),
    "functional": pigeonhole(9, 8, functional=True),
    "onto": pigeonhole(9, 8, functional=True, onto=True),
    "too few for onto": pigeonhole(7, 8, functional=True, onto=True),
    "two in a hole": pigeonhole(9, 4, capacity=2),
    "three in a hole": pigeonhole(13, 4, capacity=3),
    "a hole closed by units": pigeonhole(8, 8) + [[-8 * p] for p in range(1, 9)],
    "extra clauses": with_noise(pigeonhole(21, 20), 3000),
    "implications": behind_implications(9, 8),
    "sequential counters": encoded_pigeonhole(9, 8, EncType.seqcounter),
    "dominoes": tiling(8, {(0, 0), (7, 7)}),
    "trominoes": tiling(8, {(0, 0)}, length=3),
    "two partitions": two_partitions(12),
}


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_counting_refutes_with_a_certificate_whatever_the_names(name):
    for formula in (Formula(IMPOSSIBLE[name]), disguised(IMPOSSIBLE[name])):
        finding = count(formula)
        assert finding.status == Status.UNSAT
        assert certificate_error(formula, finding.evidence) is None


def test_the_sentence_and_the_weights_are_those_of_the_textbook():
    finding = count(disguised(pigeonhole(7, 6)))
    assert finding.seen == ("7 rows need 1 each, 7 in all; 6 rows allow 1 each, 6 in all",)
    assert [weight for weight, _, _ in finding.evidence.steps[-1]["rows"]] == [1] * 13


def test_a_group_is_found_though_each_of_its_clauses_lies_in_another():
    triangles = [[1, 2, 4, 5], [2, 3, 6, 7], [1, 3, 8, 9]]
    groups, covered = finish(
        find_direct_groups(Formula(c for group in triangles for c in at_most(group, 1)))
    )
    assert sorted(groups.rows) == sorted([[1, 2, 3], *triangles])
    assert covered.all()


def test_stated_and_exactly_one_rows_need_no_kernel(monkeypatch):
    monkeypatch.setattr(kernels, "is_built", lambda _: False)
    by_pigeon, by_hole = seats(11, 5)
    stated = Formula(by_pigeon, at_most=[(hole, 2) for hole in by_hole])
    for formula in (stated, Formula(tiling(6, {(0, 0), (5, 5)}))):
        assert certificate_error(formula, count(formula).evidence) is None


def test_rows_that_are_always_tight_become_exactly_one_rows():
    rng, clauses = Random(1), []
    order = list(range(1, 61))
    for spell in (lambda part: at_most(part, 1), lambda part: [part], lambda part: [part]):
        rng.shuffle(order)
        clauses += [c for i in range(0, 60, 5) for c in spell(order[i : i + 5])]
    formula = disguised(clauses)
    lemmas = count(formula).lemmas
    assert lemma_error(formula, lemmas.steps, lemmas.blocks) is None
    assert [(block.kind, len(block.rows)) for block in lemmas.blocks] == [(Kind.EXACTLY_ONE, 36)]


def test_parity_refutes_an_even_colouring_from_the_exact_counts():
    n = 15  # vertices in a ring, each with an edge to the next two; one edge is split
    edges = [[v + 1, (v - 1) % n + 1, n + v + 1, n + (v - 2) % n + 1] for v in range(n)]
    edges[0][0] = 2 * n + 1
    clauses = [c for star in edges for c in exactly(star, 2)] + exactly([1, 2 * n + 1], 1)
    formula = disguised(clauses)
    finding = raced(Task(formula), "counting", "parity")
    assert finding.found_by == "parity"
    assert certificate_error(formula, finding.evidence) is None


def test_a_solution_in_zeros_and_ones_is_a_model():
    formula = disguised(pigeonhole(8, 8))
    true = set(count(formula).evidence.true_variables.tolist())
    assert all(any((abs(x) in true) == (x > 0) for x in clause) for clause in formula.clauses)


def test_highs_is_loaded_only_where_groups_press_on_a_row(monkeypatch):
    monkeypatch.setitem(sys.modules, "highspy", None)
    rng, (colours, _) = Random(0), seats(60, 4)
    edges = [rng.sample(colours, 2) for _ in range(120)]
    colouring = colours + [
        [-a, -b] for one, other in edges for a, b in zip(one, other, strict=True)
    ]
    for formula in (Formula(colouring), planted_3sat(100, 420, 0)[0]):
        assert "highspy" not in count(formula).reason
    assert "could not load highspy" in count(Formula(pigeonhole(5, 4))).reason


def test_closing_the_search_stops_highs(monkeypatch):
    optima, started, cancelled = [], threading.Event(), threading.Event()
    solve, cancel = ViolationProgram.least_violation, ViolationProgram.cancel
    monkeypatch.setattr(ViolationProgram, "cancel", lambda self: (cancel(self), cancelled.set()))
    monkeypatch.setattr(
        ViolationProgram,
        "least_violation",
        lambda self: (started.set(), cancelled.wait(), optima.append(solve(self))),
    )
    search = counting(Task(Formula(tiling(20, {(0, 0), (19, 19)}))))
    while not started.is_set():
        next(search)
    search.close()
    assert optima == [None]


def test_findings_on_small_random_formulas_agree_with_brute_force():
    rng, numbers, outcomes = Random(0), np.random.default_rng(0), set()
    for _ in range(200):
        formula = random_formula(numbers, 8, at_most=2, xor=1)
        for _ in range(rng.randrange(4)):
            group = [rng.choice([v, -v]) for v in rng.sample(range(1, 9), rng.randint(3, 6))]
            formula = formula.with_clauses(at_most(group, rng.randint(1, 3)))
        finding = count(formula)
        outcomes.add(finding.status)
        if finding.status == Status.UNSAT:
            assert certificate_error(formula, finding.evidence) is None
            assert not brute_force(formula)
        elif finding.status == Status.SAT:
            true = finding.evidence.true_variables.tolist()
            assert satisfies(formula, [v if v in true else -v for v in range(1, 9)])
        elif finding.lemmas:
            assert lemma_error(formula, finding.lemmas.steps, finding.lemmas.blocks) is None
    assert outcomes == {Status.SAT, Status.UNSAT, Status.UNKNOWN}
