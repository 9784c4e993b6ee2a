"""Attack the rules: whatever a step adds to the facts must hold in every model."""

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import combinations, product

import pytest
from numpy.random import default_rng

import satl0
from satl0.checker.certificate import certificate_error, lemma_error
from satl0.checker.facts import DoesNotFollow, Facts
from satl0.checker.rules import RULES
from satl0.formula.blocks import Block, Kind
from satl0.formula.rows import Rows
from satl0.proof.certificate import Certificate
from tests.helpers import ROOT, assignments

VARIABLES = 6
EVERY_ASSIGNMENT = [set(literals) for literals in assignments(VARIABLES)]
# Random steps of these two rules would never be accepted, so each has a file of its own.
DERIVING_RULES = [rule for rule in RULES if rule not in ("colouring", "counters")]


def true_in(model, row):
    return sum(literal in model for literal in row)


def some_literals(rng, widest=4):
    width = rng.integers(1, widest + 1)
    variables = rng.choice(VARIABLES, width, replace=rng.random() < 0.1) + 1
    return (variables * rng.choice([-1, 1], width)).tolist()


def against_even_choices(row):
    signs = (s for s in product([1, -1], repeat=len(row)) if s.count(-1) % 2 == 0)
    return [[sign * x for sign, x in zip(choice, row, strict=True)] for choice in signs]


class Scene:
    """A satisfiable formula, and rows that are in it, or nearly."""

    def __init__(self, rng):
        self.rng, model = rng, EVERY_ASSIGNMENT[rng.integers(len(EVERY_ASSIGNMENT))]
        rows = [some_literals(rng) for _ in range(8)]
        first, *others = (x if x in model else -x for x in rows[0])
        rows[0] = [first, *(-x for x in others)]  # exactly one is true
        self.bounded = [(row, true_in(model, row) + int(rng.random() < 0.3)) for row in rows[:4]]
        self.bounded += [([-x for x in row], len(row) - true_in(model, row)) for row in rows[:2]]
        self.odd = [row for row in rows[4:] if true_in(model, row) % 2]
        self.clauses = [row for row in rows[6:] if true_in(model, row)]
        for row, bound in self.bounded[::2]:
            self.clauses += map(list, combinations([-x for x in row], bound + 1))
        for row in self.odd[::2]:
            self.clauses += against_even_choices(row)
        self.clauses = [clause for clause in self.clauses if rng.random() < 0.95]
        self.formula = satl0.Formula(self.clauses, at_most=self.bounded[1::2], xor=self.odd[1::2])
        self.models = [m for m in EVERY_ASSIGNMENT if self.is_model(m)]

    def is_model(self, model):
        return (
            all(true_in(model, clause) for clause in self.clauses)
            and all(true_in(model, row) <= bound for row, bound in self.bounded[1::2])
            and all(true_in(model, row) % 2 for row in self.odd[1::2])
        )

    def pick(self, pool, most):
        picks = self.rng.integers(len(pool), size=self.rng.integers(most + 1)) if pool else []
        return [pool[i] for i in picks]

    def nudged(self, number):
        return number + int(self.rng.choice([0, -1, 1], p=[0.8, 0.15, 0.05]))

    def flipped(self, row):
        return [-x if self.rng.random() < 0.05 else x for x in row]

    def step(self):
        rng, rule = self.rng, str(self.rng.choice(DERIVING_RULES))
        bounded = [[self.flipped(row), self.nudged(k)] for row, k in self.pick(self.bounded, 4)]
        bound = int(rng.integers(3))
        return {
            "rule": rule,
            "rows": [[int(rng.integers(-1, 5)), *entry] for entry in bounded],
            "counts": bounded[:1],
            "xors": [self.flipped(row) for row in self.pick(self.odd, 3)],
            "literals": self.flipped([*self.pick(self.odd, 1), some_literals(rng, 3)][0]),
            "bound": bound,
            "assumed": bound + int(rng.integers(2)),
            "clauses": [rng.permutation(row).tolist() for row in self.pick(self.clauses, 25)],
            "literal": int(rng.integers(-VARIABLES, VARIABLES + 1)),
            "clause": [*self.pick(self.clauses, 3), [1]][0],
            "exactly_one": self.flipped(self.bounded[0][0]),
            "modulus": int(rng.integers(1, 5)),
            "sum": [[int(rng.integers(1, 4)), row] for row, _ in [self.bounded[0], *bounded[:1]]],
        }


def test_no_step_proves_what_a_model_denies():
    rng, accepted = default_rng(0), Counter()
    for _ in range(700):
        scene = Scene(rng)
        facts = Facts(scene.formula)
        for step in (scene.step() for _ in range(25)):
            with suppress(DoesNotFollow, ValueError):
                RULES[step["rule"]](facts, step)
                accepted[step["rule"]] += 1
        for model in scene.models:
            assert facts._proven <= model
            assert all(true_in(model, clause) for clause in facts._clauses)
            assert all(true_in(model, row) <= bound for row, bound in facts._bounds.items())
            assert all(true_in(model, row) % 2 == odd for row, odd in facts._parities)
    assert min(accepted[rule] for rule in DERIVING_RULES) >= 5, accepted


def pigeons(count):
    nests = [[p * (count - 1) + hole for hole in range(1, count)] for p in range(count)]
    rivals = (pair for hole in zip(*nests, strict=True) for pair in combinations(hole, 2))
    return nests + [[-a, -b] for a, b in rivals]


def odd_charge(size):
    """Tseitin's formula on a ring with chords: each edge meets two vertices, so the sum is even."""
    rows = [[v + 1, (v - 1) % size + 1, size + 1 + v % (size // 2)] for v in range(size)]
    rows[0][0] *= -1
    return [clause for row in rows for clause in against_even_choices(row)]


def altered(value, rng):
    """The same JSON with one number changed, or one entry of a list dropped or doubled."""
    if isinstance(value, dict):
        key = rng.choice([key for key in value if key != "rule"])
        return value | {key: altered(value[key], rng)}
    if not isinstance(value, list):
        return int(rng.choice([-value, value + 1, value - 1, 0]))
    if not value:
        return value
    at = rng.integers(len(value))
    middle = [[], [value[at]] * 2, [altered(value[at], rng)]][rng.choice(3, p=[0.15, 0.05, 0.8])]
    return value[:at] + middle + value[at + 1 :]


@pytest.mark.parametrize(
    ("clauses", "method"), [(pigeons(4), "counting"), (odd_charge(6), "parity")]
)
def test_a_certificate_true_or_altered_refutes_no_satisfiable_neighbour(clauses, method, tmp_path):
    satl0.solve(clauses, method=method, proof=tmp_path / "proof")
    stored, rng = json.loads((tmp_path / "proof").read_text()), default_rng(0)
    assert stored["format_version"] == 2
    assert certificate_error(satl0.Formula(clauses), Certificate(stored["steps"])) is None
    for missing in range(len(clauses)):  # both formulas need every clause
        neighbour = satl0.Formula(clauses[:missing] + clauses[missing + 1 :])
        for steps in [stored["steps"], *(altered(stored["steps"], rng) for _ in range(25))]:
            assert certificate_error(neighbour, Certificate(steps))


def example_in(rule):
    """The step in the docstring of a rule's module."""
    return json.JSONDecoder().raw_decode(rule.__doc__, rule.__doc__.index('{"rule"'))[0]


def test_the_certificate_in_the_manual_refutes_three_pigeons():
    page = (ROOT / "docs" / "certificates.md").read_text(encoding="utf-8")
    certificate = Certificate.parse(re.search(r"```json(.*?)```", page, re.S)[1], "the manual")
    assert certificate_error(satl0.Formula(pigeons(3)), certificate) is None


def test_lemmas_must_follow_from_their_steps():
    formula, steps = (
        satl0.Formula(xor=[[1, 2, 3], [2, 3, 4]]),
        [{"rule": "parity", "xors": [[1, 2, 3], [2, 3, 4]]}],
    )
    equivalence, opposite = (Block(Kind.CLAUSE, Rows.of([[1, x], [-1, -x]])) for x in (-4, 4))
    assert lemma_error(formula, steps, [equivalence]) is None
    assert lemma_error(formula, [], [equivalence])
    assert lemma_error(formula, steps, [opposite])
