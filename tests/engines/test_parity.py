"""The parity engine, on generated families and against brute force."""

from functools import partial
from itertools import combinations, product
from random import Random

import pytest
from pysat.card import CardEnc

import satl0
from satl0.algebra.gf2 import Gf2System
from satl0.base.status import Status
from satl0.checker.certificate import certificate_error, lemma_error
from satl0.engines.parity.engine import parity
from satl0.formula.blocks import Block, Kind
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.runtime import turns
from satl0.runtime.deadline import NEVER
from satl0.schedule.task import Task
from satl0.structure.xors import find_xors

finish = partial(turns.finish, deadline=NEVER)


def holds(formula, true):
    def count(row):
        return sum((abs(x) in true) == (x > 0) for x in row)

    return (
        all(map(count, formula.clauses))
        and all(count(row) == 1 for row in formula.exactly_one)
        and all(count(row) <= bound for row, bound in formula.at_most)
        and all(count(row) % 2 for row in formula.xor)
    )


def checked(formula):
    finding = finish(parity(Task(formula)))
    if finding.status == Status.SAT:
        assert holds(formula, set(finding.evidence.true_variables.tolist()))
    elif finding.status == Status.UNSAT:
        assert certificate_error(formula, finding.evidence) is None
    elif finding.lemmas:
        assert lemma_error(formula, finding.lemmas.steps, finding.lemmas.blocks) is None
    return finding


def spelt_out(xors):
    return [
        [sign * x for sign, x in zip(signs, row, strict=True)]
        for row in xors
        for signs in product((1, -1), repeat=len(row))
        if signs.count(-1) % 2 == 0
    ]


def disguised(clauses, rng):
    n = max(abs(x) for clause in clauses for x in clause)
    names = [0] + [v * rng.choice((1, -1)) for v in rng.sample(range(1, 2 * n), n)]
    renamed = [[names[x] if x > 0 else -names[-x] for x in clause] for clause in clauses]
    return Formula(rng.sample(c, len(c)) for c in rng.sample(renamed, len(renamed)))


def graph(vertices, degree, rng):
    """The edges at each vertex, for a union of random cycles through all vertices."""
    stars, edge = [[] for _ in range(vertices)], 0
    for _ in range(degree // 2):
        order = rng.sample(stars, vertices)
        for at in range(vertices):
            edge += 1
            order[at].append(edge)
            order[at - 1].append(edge)
    return stars


def planted_xors(n, m, rng, width=3):
    """Rows, and the literals of a model."""
    model = [v * rng.choice((1, -1)) for v in range(1, n + 1)]
    rows = [rng.sample(model, width) for _ in range(m)]
    return [row if width % 2 else [-row[0], *row[1:]] for row in rows], model


@pytest.mark.parametrize("width", range(1, 9))
def test_an_xor_is_found_only_with_all_its_clauses(width):
    clauses = spelt_out([[-1, *range(2, width + 1)]])
    xors, covered = find_xors(Rows.of([*clauses, clauses[0], [20, 21]]))
    assert sorted(spelt_out(xors)) == sorted(clauses)
    assert covered.tolist() == [True] * (len(clauses) + 1) + [False]
    assert not find_xors(Rows.of(clauses[1:] * 2))[0]


@pytest.mark.parametrize("degree", [2, 4, 8])
@pytest.mark.parametrize(("vertices", "status"), [(31, Status.UNSAT), (30, Status.SAT)])
def test_tseitin_formulas_are_decided_by_their_charge(vertices, status, degree):
    rng = Random(degree)
    finding = checked(disguised(spelt_out(graph(vertices, degree, rng)), rng))
    assert finding.status == status
    assert finding.seen[0].startswith(f"{vertices} XORs on {vertices * degree // 2} variables")


@pytest.mark.parametrize(("vertices", "status"), [(31, Status.UNSAT), (30, Status.SAT)])
def test_a_tseitin_formula_may_have_loops(vertices, status):
    rng = Random(5)
    stars = graph(vertices, 4, rng)
    for star, loops in zip(stars, ([101], [102], [103, 104]), strict=False):
        star += 2 * loops
    finding = checked(disguised(spelt_out(stars), rng))
    assert finding.status == status
    assert finding.seen[0].startswith(f"{vertices} XORs")


@pytest.mark.parametrize("row", [[1, 1, 2, -3], [1, -1, 2], [1, 1, 1, 2], [1, 2, 1, 2, 3]])
def test_an_xor_with_a_repeated_variable_needs_each_clause_that_is_no_tautology(row):
    clauses, claim = spelt_out([row]), [Block(Kind.XOR, Rows.of([row]))]
    assert find_xors(Rows.of(clauses))[1].all()
    assert lemma_error(Formula(clauses), [], claim) is None
    for needed in (set(c) for c in clauses if not any(-x in c for x in c)):
        others = [clause for clause in clauses if set(clause) != needed]
        assert not find_xors(Rows.of(others * 2))[0]
        assert lemma_error(Formula(others), [], claim)


def test_clauses_whose_variables_all_cancel_are_no_xor():
    assert not find_xors(Rows.of([[1, 1, 2, 2], [-1, -1, 2, 2]] * 4))[0]


def test_a_system_with_a_dense_core_is_solved_and_refuted():
    rows, model = planted_xors(300, 400, Random(1), width=5)
    assert checked(Formula(xor=rows)).status == Status.SAT
    assert checked(Formula(xor=[*rows, model[:4]])).status == Status.UNSAT
    assert checked(Formula([[-x for x in model[:3]]], xor=rows)).status == Status.UNSAT


def test_an_odd_graph_has_no_perfect_matching():
    stars = graph(41, 4, Random(2))
    pairs = [[-a, -b] for star in stars for a, b in combinations(star, 2)]
    assert checked(disguised(stars + pairs, Random(2))).status == Status.UNSAT


def test_exact_counts_that_stand_as_two_bounds_take_part():
    stars = graph(21, 6, Random(3))
    bounds = [([sign * x for x in star], 3) for star in stars for sign in (1, -1)]
    assert checked(Formula(at_most=bounds)).status == Status.UNSAT
    assert checked(Formula(at_most=bounds[1:])).status != Status.UNSAT


def test_a_small_kernel_is_searched_for_the_other_constraints():
    rng = Random(4)
    rows, model = planted_xors(200, 182, rng, width=5)
    triples = (rng.sample(model, 3) for _ in range(200))
    clauses = [[a, b * rng.choice((1, -1)), -c] for a, b, c in triples]
    assert checked(Formula(clauses, xor=rows)).status == Status.SAT


def test_only_lemmas_that_cdcl_would_miss_are_handed_on(monkeypatch):
    pigeons = [[10 + i, 50 + i] for i in range(30)]
    unmet = {"at_most": [([x for row in pigeons for x in row], 29)]}
    hidden = [[1, 2, 3], [1, 2, 4], [5, 6, 7], [5, 6, 7, 8]]
    assert checked(Formula(pigeons, xor=hidden, **unmet)).lemmas is None
    monkeypatch.setattr("satl0.engines.parity.lemmas._EASY_LITERALS", 0)
    lemmas = checked(Formula(pigeons, xor=hidden, **unmet)).lemmas
    assert sorted(map(sorted, lemmas.blocks[0].rows)) == [[-8], [-4, 3], [-3, 4]]
    assert checked(Formula(pigeons, xor=[[1], [1, 2, 3], [3, 4]], **unmet)).lemmas is None


def test_xors_of_ands_are_solved():
    rng = Random(5)
    rows, _ = planted_xors(60, 70, rng)
    clauses = []
    for clause in spelt_out(rows):  # variable v becomes v AND 60 + v
        ways = (
            [(x, s * (60 + x)) for s in (1, -1)] + [(-x, 60 + x)] if x > 0 else [(x, x - 60)]
            for x in clause
        )
        clauses += [[x for pair in choice for x in pair] for choice in product(*ways)]
    finding = checked(disguised(clauses, rng))
    assert finding.status == Status.SAT
    assert "were fixed" in finding.seen[0]


def test_a_sum_that_does_not_follow_has_no_derivation():
    system = Gf2System([{1, 2, 3}, {2, 3, 4}], [0, 1])
    finish(system.eliminate())
    assert finish(system.derivations([[1, 4], [1, 2]])) == [0b11, None]


def test_small_formulas_of_every_kind_agree_with_brute_force():
    rng, statuses = Random(6), set()

    def rows(most):
        widths = (rng.choice([0] + [1, 2, 3, 3, 4, 5] * 8) for _ in range(rng.randint(0, most)))
        return [rng.choices([*range(-6, 0), *range(1, 7)], k=width) for width in widths]

    for _ in range(400):
        bounds = [(row, rng.randint(-1, 4)) for row in rows(1)]
        bounds += [([-x for x in row], len(row) - k) for row, k in bounds if rng.random() < 0.5]
        stated = [[1, 2, 3], *rows(2)]
        formula = Formula(rows(3) + spelt_out(rows(2)), rows(1), at_most=bounds, xor=stated)
        status = checked(formula).status
        choices = (set(c) for size in range(7) for c in combinations(range(1, 7), size))
        assert (status == Status.SAT) == any(holds(formula, true) for true in choices)
        statuses.add(status)
    assert statuses == {Status.SAT, Status.UNSAT, Status.UNKNOWN}


def noisy_parity(bits, errors, rng):
    """Twice as many random XORs as secret bits, each with a variable that says it is wrong."""
    secret = [v * rng.choice((1, -1)) for v in range(1, bits + 1)]
    flags = range(bits + 1, 3 * bits + 1)
    wrong, clauses, top = rng.sample(flags, errors), [], 3 * bits
    for flag in flags:
        total = flag if flag in wrong else -flag  # true in the planted model, as are all totals
        *terms, last = rng.sample(secret, rng.randint(bits // 3, 2 * bits // 3))
        for term in terms:
            top += 1
            clauses += spelt_out([[total, term, top]])
            total = top
        clauses += spelt_out([[total, -last]])
    return clauses + CardEnc.atmost(list(flags), errors, top_id=top).clauses


@pytest.mark.parametrize("seed", range(4))
def test_noisy_parity_is_decoded(seed):
    rng = Random(seed)
    finding = checked(disguised(noisy_parity(32, 7, rng), rng))
    assert finding.status == Status.SAT
    assert "prefer" in finding.seen[0]


def test_cdcl_refutes_with_an_equivalence_that_it_would_never_find():
    """Two chains add up 200 variables in different orders. The clauses want the sums to differ."""
    xors, sums, fresh = [], [], 200
    for order in (range(1, 201), Random(0).sample(range(1, 201), 200)):
        total, *others = order
        for variable in others:
            fresh += 1
            xors.append([total, variable, -fresh])
            total = fresh
        sums.append(total)
    (a, b), free = sums, range(fresh + 1, fresh + 3)
    clauses = [[s * a, s * b, x * free[0], y * free[1]] for s, x, y in product((1, -1), repeat=3)]
    answer = satl0.solve(Formula(clauses, xor=xors), no_confirm=True, time=60)
    assert (answer.status, answer.found_by) == (Status.UNSAT, "cdcl")
