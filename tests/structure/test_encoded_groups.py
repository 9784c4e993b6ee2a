import random
from itertools import combinations, count, product

import pytest
from pysat.card import CardEnc, EncType
from pysat.solvers import Solver

from satl0 import solve
from satl0.base import kernels
from satl0.checker.certificate import lemma_error
from satl0.formula.formula import Formula
from satl0.reduction.cnf import to_cnf
from satl0.structure.encoded_groups import KERNEL, find_encoded_groups

pytestmark = pytest.mark.skipif(not kernels.is_built(KERNEL), reason="needs the kernel")

PYSAT = [
    "seqcounter",
    "ladder",
    "bitwise",
    "totalizer",
    "mtotalizer",
    "kmtotalizer",
    "sortnetwrk",
    "cardnetwrk",
]
ENCODINGS = [*PYSAT, "commander", "product"]


def pairwise(row):
    return [[-x, -y] for x, y in combinations(row, 2)]


def at_most_one(row, encoding, top):
    fresh = count(top + 1)
    if encoding == "commander":
        parts = {next(fresh): row[i : i + 3] for i in range(0, len(row), 3)}
        clauses = pairwise(parts)
        for head, part in parts.items():
            clauses += [*pairwise(part), [-head, *part], *([-x, head] for x in part)]
        return clauses
    if encoding == "product":
        across, down = [next(fresh) for _ in range(4)], [next(fresh) for _ in row[::4]]
        links = [[-x, y] for i, x in enumerate(row) for y in (across[i % 4], down[i // 4])]
        return links + pairwise(across) + pairwise(down)
    return CardEnc.atmost(row, 1, top_id=top, encoding=getattr(EncType, encoding)).clauses


def encode(encoding, at_least=(), at_most=(), exactly=()):
    clauses = [*at_least]
    top = max(max(row) for row in [*at_least, *at_most, *exactly])
    for number, row in enumerate([*exactly, *at_most]):
        if number >= len(exactly):
            new = at_most_one(row, encoding, top)
        elif encoding in PYSAT:
            new = CardEnc.equals(row, 1, top_id=top, encoding=getattr(EncType, encoding)).clauses
        else:
            new = [row, *at_most_one(row, encoding, top)]
        top = max([top, *(abs(x) for clause in new for x in clause)])
        clauses += new
    return clauses


def disguise(clauses, groups, seed=0):
    """Shuffled, renamed with gaps and negated: the formula, and the groups under the new names."""
    rng = random.Random(seed)
    top = max(abs(x) for clause in clauses for x in clause)
    names = [0, *(v * rng.choice([1, -1]) for v in rng.sample(range(1, 2 * top), top))]

    def rename(row):
        return [names[x] if x > 0 else -names[-x] for x in rng.sample(row, len(row))]

    renamed = [rename(clause) for clause in rng.sample(clauses, len(clauses))]
    return Formula(renamed), {frozenset(rename(group)) for group in groups}


def pigeons_and_holes(pigeons):
    rows = [[p * (pigeons - 1) + h for h in range(1, pigeons)] for p in range(pigeons)]
    return rows, [list(hole) for hole in zip(*rows, strict=True)]


def checked(formula):
    found = find_encoded_groups(formula, cancelled=bytearray(1))
    steps = found.steps_for(range(len(found.groups.rows)))
    units = Formula([[x] for x in found.units.tolist()])
    assert lemma_error(formula, steps, [found.groups, *units.blocks]) is None
    return found, steps


def groups_of(found):
    return set(map(frozenset, found.groups.rows))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("equals", [False, True])
def test_the_holes_are_found_with_a_proof_linear_in_the_encoding(encoding, equals):
    pigeons, holes = pigeons_and_holes(13)
    sides = {"exactly": pigeons} if equals else {"at_least": pigeons}
    clauses = encode(encoding, at_most=holes, **sides)
    formula, wanted = disguise(clauses, holes + pigeons * equals)
    found, steps = checked(formula)
    assert groups_of(found) >= wanted
    assert sum(len(step.get("clauses", ())) for step in steps) <= formula.size
    if encoding in PYSAT:
        assert groups_of(found) == wanted
        assert len(found.auxiliary)
    assert {abs(x) for group in wanted for x in group}.isdisjoint(found.auxiliary.tolist())


@pytest.mark.parametrize("encoding", PYSAT)
@pytest.mark.parametrize("order", [4, 6])
def test_the_lines_of_a_latin_square_are_found(encoding, order):
    strides = [(1, order, order**2), (order, order**2, 1), (order**2, 1, order)]
    lines = [
        [1 + a * i + b * j + c * k for k in range(order)]
        for (a, b, c), i, j in product(strides, range(order), range(order))
    ]
    formula, wanted = disguise(encode(encoding, exactly=lines), lines)
    assert groups_of(checked(formula)[0]) == wanted


def mutilated_board(side):
    """The dominoes on each black square, and those on each white one."""
    squares = set(product(range(side), repeat=2)) - {(0, 0), (side - 1, side - 1)}
    dominoes, names = {square: [] for square in sorted(squares)}, count(1)
    for (i, j), own in dominoes.items():
        for neighbour in sorted(squares & {(i + 1, j), (i, j + 1)}):
            own.append(next(names))
            dominoes[neighbour].append(own[-1])
    return [[row for at, row in dominoes.items() if sum(at) % 2 == odd] for odd in (1, 0)]


@pytest.mark.parametrize("encoding", PYSAT)
@pytest.mark.parametrize("equals", [False, True])
@pytest.mark.parametrize("family", ["pigeons", "board"])
def test_counting_refutes_encoded_formulas_with_a_certificate(encoding, equals, family):
    need, allow = pigeons_and_holes(12) if family == "pigeons" else mutilated_board(8)
    sides = {"exactly": need + allow} if equals else {"at_least": need, "at_most": allow}
    formula, _ = disguise(encode(encoding, **sides), [])
    answer = solve(formula, method="counting")
    assert (answer.status.name, answer.checked_by) == ("UNSAT", ("certificate",))


def test_the_counter_of_to_cnf_is_found():
    pigeons, holes = pigeons_and_holes(15)
    clauses = list(to_cnf(Formula(exactly_one=pigeons + holes)).clauses)
    formula, wanted = disguise(clauses, pigeons + holes)
    assert groups_of(checked(formula)[0]) == wanted


def test_native_constraints_can_demand_the_literals():
    pigeons, holes = pigeons_and_holes(6)
    formula = Formula(encode("seqcounter", at_most=holes), exactly_one=pigeons)
    assert groups_of(checked(formula)[0]) == set(map(frozenset, holes))


def test_variables_may_have_huge_numbers():
    pigeons, holes = pigeons_and_holes(6)
    clauses = [[x * 10**5 for x in clause] for clause in encode("totalizer", pigeons, holes)]
    wanted = {frozenset(x * 10**5 for x in hole) for hole in holes}
    assert groups_of(checked(Formula(clauses))[0]) == wanted


def test_pairwise_groups_are_left_out():
    pigeons, holes = pigeons_and_holes(6)
    found, _ = checked(Formula(pigeons + [pair for hole in holes for pair in pairwise(hole)]))
    assert not found.groups.rows
    assert not len(found.auxiliary)


def test_nothing_is_found_without_the_kernel(monkeypatch):
    pigeons, holes = pigeons_and_holes(6)
    monkeypatch.setattr(kernels, "is_built", lambda _: False)
    found, steps = checked(Formula(encode("totalizer", pigeons, holes)))
    assert not found.groups.rows
    assert not steps


def test_what_is_found_in_damaged_encodings_follows_from_them():
    rng, groups = random.Random(1), 0
    for _ in range(150):
        rows = [rng.sample(range(1, 25), rng.randint(3, 7)) for _ in range(8)]
        clauses = encode(rng.choice(ENCODINGS), rows[:5], rows[5:7], rows[7:])
        clauses = [clause for clause in clauses if rng.random() > 0.03]
        top = max(abs(x) for clause in clauses for x in clause)
        for width in rng.choices([1, 2, 2, 2, 3], k=rng.randrange(8)):
            clauses.append([rng.choice([1, -1]) * rng.randint(1, top) for _ in range(width)])
        found, _ = checked(Formula(clauses))
        with Solver(bootstrap_with=clauses) as solver:
            for group in found.groups.rows:
                groups += 1
                assert not any(solver.solve(pair) for pair in combinations(group, 2))
    assert groups > 100
