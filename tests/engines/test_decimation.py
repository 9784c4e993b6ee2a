from itertools import combinations, product
from random import Random

import numpy as np
import pytest

import satl0
from satl0.cover.incidence import Incidence
from satl0.cover.problem import Cover
from satl0.engines import decimation
from satl0.formula.blocks import Block, Kind
from satl0.formula.rows import Rows
from satl0.schedule.task import Task
from tests.helpers import raced


def latin_rows(order, share_of_holes, seed=0):
    """The exactly-one rows that complete a cyclic Latin square with random holes."""
    cells = list(product(range(order), repeat=2))
    holes = Random(seed).sample(cells, round(share_of_holes * len(cells)))
    in_row = {(row, (row + column) % order) for row, column in holes}
    in_column = {(column, (row + column) % order) for row, column in holes}
    options = [
        (row, column, symbol)
        for (row, column), symbol in product(holes, range(order))
        if (row, symbol) in in_row and (column, symbol) in in_column
    ]
    rows = {}
    for variable, (row, column, symbol) in enumerate(options, 1):
        for item in (("cell", row, column), ("row", row, symbol), ("column", column, symbol)):
            rows.setdefault(item, []).append(variable)
    return list(rows.values())


def pairs_of(rows):
    return [[-a, -b] for row in rows for a, b in combinations(row, 2)]


def decimated(formula, **options):
    return satl0.solve(formula, method="decimation", time=30, **options)


@pytest.mark.parametrize("form", ["rows", "cnf", "signed", "with clauses"])
def test_it_completes_a_latin_square_in_any_form(form):
    rows = latin_rows(25, 0.5)
    formula = {
        "rows": lambda: satl0.Formula(exactly_one=rows),
        "cnf": lambda: satl0.Formula(rows + pairs_of(rows)),
        "signed": lambda: satl0.Formula(exactly_one=[[x * (-1) ** x for x in r] for r in rows]),
        "with clauses": lambda: satl0.Formula(
            [[x, x + 50, -(x + 100)] for x in range(1, 500, 9)], exactly_one=rows
        ),
    }[form]()
    answer = decimated(formula)
    assert answer.found_by == "decimation" and satl0.check(formula, answer.model)


def test_it_places_queens_on_secondary_diagonals():
    board = np.arange(1, 40 * 40 + 1).reshape(40, 40)
    diagonals = [b.diagonal(k).tolist() for b in (board, board[::-1]) for k in range(-38, 39)]
    formula = satl0.Formula(
        exactly_one=[*board.tolist(), *board.T.tolist()], at_most=[(d, 1) for d in diagonals]
    )
    assert sum(x > 0 for x in decimated(formula).model) == 40


def test_options_of_one_colour_share_an_item():
    """Each of 30 items has an option of each colour, and all must agree."""
    table = np.arange(1, 91, dtype=np.int32).reshape(30, 3)
    agree = Block(Kind.COLOURED, Rows.of([table.ravel()]), colours=np.tile([1, 2, 3], 30))
    formula = satl0.Formula(exactly_one=table.tolist()).with_blocks(agree)
    assert [x for x in decimated(formula).model if x > 0] in table.T.tolist()


def test_a_seed_fixes_the_model_whatever_the_cores(monkeypatch):
    monkeypatch.setattr(decimation, "_LOOKS_ALONE", 0)
    formula = satl0.Formula(exactly_one=latin_rows(20, 0.7))

    def model(seed, cores):
        finding = raced(Task(formula, seed, cores=cores), "decimation")
        return finding.evidence.true_variables.tolist()

    assert model(1, 1) == model(1, 2) == model(1, 3) != model(2, 2)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (satl0.Formula(exactly_one=[[1, 2], [2, 3], [1, 3]]), "found no model"),
        (satl0.Formula(xor=[[1, 2, 3, 4]]), "needs an exact-cover problem"),
        (satl0.Formula(exactly_one=[[1, 2, 3], []]), "in no option"),
        (satl0.Formula(exactly_one=[[*range(1, 21), 21 + x] for x in range(20)]), "short options"),
    ],
)
def test_it_gives_up_and_never_refutes(formula, reason):
    finding = raced(Task(formula), "decimation")
    assert finding.status == "UNKNOWN" and reason in finding.reason


def test_an_item_lists_its_options_in_groups_of_one_colour():
    item, colour = np.int32([0, 1] * 5), np.int32([0, 7, 0, 0, 0, 7, 0, 0, 0, 4])
    incidence = Incidence.of(Cover(1, 2, np.arange(0, 11, 2), item, colour))
    assert (incidence.plain, incidence.starts.tolist()) == (1, [0, 5, 10])
    assert incidence.option[5:].tolist() == [1, 3, 4, 0, 2]
    assert incidence.group_end.tolist() == [1] * 5 + [1, 1, 1, 0, 1]


def test_the_race_answers_a_cover_without_cdcl_or_the_walk(monkeypatch):
    for module in ("engines.walk", "reduction.cnf"):
        monkeypatch.setattr(f"satl0.{module}.to_cnf", None)
    answer = satl0.solve(satl0.Formula(exactly_one=latin_rows(30, 0.6)), fast=True)
    assert answer.found_by in ("search", "decimation")
