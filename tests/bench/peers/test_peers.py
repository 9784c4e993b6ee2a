import json
import random
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import distributions
from itertools import product

import pytest

from satl0.base.errors import OptionError
from satl0.bench.job import Settings, execute
from satl0.bench.peers import forms
from satl0.bench.peers.forms import prepare
from satl0.bench.peers.table import OFFERED, PEERS
from satl0.bench.record import Outcome
from satl0.bench.solvers import parse_solver
from satl0.bench.suite import plan
from satl0.checker.model import check
from satl0.formats.collection import collect
from satl0.formula.blocks import Kind, UnknownKind
from satl0.formula.formula import Formula
from tests.bench.fakes import SAT, write_files
from tests.helpers import satisfies

# The driver on many files in one process, since starting a peer takes longer than these solves.
DRIVE_ALL = """
import os, runpy, sys
driver, adapter, _, seed, variant, *paths = sys.argv[1:]
os._exit = lambda code: None
main = runpy.run_path(driver)["main"]
for path in paths:
    main(adapter, path, seed, variant)
assert "satl0" not in sys.modules
"""


def installed(name):
    # Not by its module: pyganak brings one that is named pycryptosat.
    if not any(distributions(name=PEERS[name].package)):
        pytest.skip(f"{name} is not installed")
    return PEERS[name]


def small_formulas(with_clauses):
    """With gaps in the numbering, negations, repeated variables, and empty and wide rows."""
    draw = random.Random(0)

    def rows(most):
        literals = [2, 3, 5, 6, 9] * 3 + [-2, -3, -9]
        return [draw.choices(literals, k=draw.randint(1, 4)) for _ in range(draw.randint(0, most))]

    yield from (Formula(exactly_one=rows) for rows in ([], [[]], [[1], []], [[1, 1]], [[1, -1]]))
    yield Formula(exactly_one=[range(1, 15), [14, 15]])
    for _ in range(60):
        yield Formula(rows(3) if with_clauses else [], rows(4))
    yield from (Formula(at_most=[(row, bound)]) for row in ([], [1]) for bound in (-1, 0, 2**40))
    if with_clauses:
        yield from (Formula(xor=[row]) for row in ([], [1, 1], [1, -1], range(1, 9)))
    for _ in range(60):
        if with_clauses:
            at_most = [(row + more, draw.randint(0, 4)) for row in rows(2) for more in rows(2)]
            yield Formula(rows(4), rows(1), at_most=at_most, xor=rows(2))
        else:
            yield Formula([], rows(2), at_most=[(row, draw.choice([0, 1, 1])) for row in rows(3)])
    for _ in range(40):
        coloured = [(row, draw.choices([0, 1, 1, 2], k=len(row))) for row in rows(4)]
        yield Formula([], rows(3), coloured=coloured)


def has_model(formula):
    return any(
        satisfies(formula, true) for true in product(*([x, -x] for x in formula.used.tolist()))
    )


@pytest.mark.parametrize("name", OFFERED)
def test_every_offered_peer_agrees_with_brute_force(tmp_path, name):
    peer = installed(name)
    formulas = list(small_formulas(with_clauses=peer.form != "exact cover"))
    prepared = [prepare(formula, peer.form, seed % 3) for seed, formula in enumerate(formulas)]
    paths = [tmp_path / str(number) for number in range(len(formulas))]
    for path, each in zip(paths, prepared, strict=True):
        path.write_bytes(each.text)
    command = [sys.executable, "-P", "-c", DRIVE_ALL, *peer.command("", 2**40)[2:], *paths]
    lines = subprocess.check_output(command, text=True).splitlines()
    for formula, each, line in zip(formulas, prepared, lines, strict=True):
        if (chosen := json.loads(line)["model"]) is None:
            assert not has_model(formula), formula
        else:
            assert check(formula, each.model(formula, chosen)), formula


def run(folder, name):
    return list(map(execute, plan(collect([folder]), [parse_solver(name)], Settings(60, 4096))))


@pytest.mark.parametrize("name", ["minisatgh", "cms", "miniexact"])
def test_a_peers_record_is_whole(tmp_path, name):
    installed("cryptominisat" if name == "cms" else name)
    manifest = "path\tratio\na.cnf\t0.5\n"
    write_files(tmp_path, {"a.cnf": "p 1in3 9 2\n2 4 9 0\n4 7 9 0\n", "MANIFEST.tsv": manifest})
    [record] = run(tmp_path, name)
    assert (record.status, record.found_by, record.seed, record.cores) == (Outcome.SAT, name, 0, 1)
    assert record.checked_by
    assert 0 < record.solve_seconds < record.seconds
    assert record.columns == {"ratio": 0.5}


def test_an_exact_cover_program_is_not_run_on_clauses(tmp_path):
    installed("miniexact")
    [record] = run(write_files(tmp_path, {"a.cnf": SAT}), "miniexact")
    assert (record.status, record.note) == (
        Outcome.UNKNOWN,
        "not run: exact cover cannot express OR clauses",
    )


def test_exact_cover_refuses_a_bound_above_one():
    with pytest.raises(forms.Inexpressible, match="bound above 1"):
        prepare(Formula(at_most=[([1, 2, 3], 2)]), "exact cover")


def test_a_seed_shuffles_the_rows_and_zero_does_not():
    formula = Formula([[x, -x - 1] for x in range(1, 20)])
    plain, first, again, second = (
        prepare(formula, "clauses", seed).text.splitlines() for seed in (0, 1, 1, 2)
    )
    assert plain[2:4] == [b"1 -2", b"2 -3"]
    assert plain != first == again != second
    assert sorted(plain) == sorted(first)


def test_a_kind_without_an_entry_is_never_left_out(monkeypatch):
    monkeypatch.delitem(forms._SECTIONS["native"], Kind.EXACTLY_ONE)
    with pytest.raises(UnknownKind):
        prepare(Formula([[1]], [[1, 2]]), "native")


def test_a_missing_peer_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(PEERS, "cpsat", replace(PEERS["cpsat"], package="absent-package"))
    with pytest.raises(OptionError, match="pip install absent-package"):
        parse_solver("cpsat")
