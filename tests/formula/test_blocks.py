"""A kind of constraint that some code doesn't know must never vanish in silence."""

import io
from enum import Enum

import numpy as np
import pytest

import satl0
from satl0.checker.verify import verify
from satl0.engines.familiar.literal_counts import LiteralCounts
from satl0.formats.write import write_dimacs
from satl0.formula.blocks import Block
from satl0.formula.rows import Rows
from satl0.proof.finding import found_model
from satl0.reduction.cnf import to_cnf
from satl0.runtime.deadline import NEVER
from satl0.structure.exactly_one import find_exactly_one

Future = Enum("Future", {"NOVEL": "novel constraints"})


@pytest.fixture
def formula():
    return satl0.Formula([[1, 5], [-1, -5]]).with_blocks(Block(Future.NOVEL, Rows.of([[5, -9]])))


@pytest.mark.parametrize(
    "rebuild",
    [lambda f: f.dense, lambda f: f.assuming([1]), lambda f: f.with_clauses([]), find_exactly_one],
)
def test_rebuilding_a_formula_keeps_it(formula, rebuild):
    assert len(rebuild(formula).rows(Future.NOVEL)) == 1


@pytest.mark.parametrize(
    "use",
    [
        to_cnf,
        satl0.to_system,
        LiteralCounts,
        lambda f: write_dimacs(f, io.BytesIO()),
        lambda f: satl0.check(f, [1, -5, 9]),
        lambda f: verify(f, found_model(np.array([1])), NEVER),
        lambda f: satl0.solve(f, fast=True),
    ],
)
def test_code_that_needs_every_constraint_raises(formula, use):
    with pytest.raises(NotImplementedError, match=r"(?i)novel"):
        use(formula)
