import json
from copy import deepcopy

import dratify
import pytest
from numpy.random import default_rng

import satl0
from satl0.checker.certificate import certificate_error
from satl0.proof.certificate import Certificate
from satl0.reduction.cnf import to_cnf
from tests.helpers import EXAMPLES, ROOT, brute_force, random_formula, run_cli

ODD_CYCLE = satl0.Formula(exactly_one=[[1, 2], [2, 3], [3, 1]])
PARITY = {"literal": 0, "modulus": 2, "sum": [[1, [1, 2]], [1, [2, 3]], [1, [3, 1]]]}


def test_a_certificate_needs_every_row_in_the_formula():
    assert certificate_error(ODD_CYCLE, Certificate([PARITY])) is None
    clauses = list(to_cnf(ODD_CYCLE).clauses)
    assert certificate_error(satl0.Formula(clauses), Certificate([PARITY])) is None
    for missing in clauses:
        assert certificate_error(
            satl0.Formula([c for c in clauses if c != missing]), Certificate([PARITY])
        )


@pytest.mark.parametrize(
    "steps",
    [[], [PARITY | {"modulus": 1}], [PARITY | {"modulus": 0}], [PARITY | {"sum": []}], [{}], [7]],
    ids=str,
)
def test_empty_and_malformed_certificates_fail(steps):
    assert certificate_error(ODD_CYCLE, Certificate(steps))


def test_no_altered_certificate_refutes_a_satisfiable_formula(tmp_path):
    rng, tried = default_rng(0), 0
    for _ in range(150):
        formula = random_formula(rng, clauses=3, exactly_one=5, widest=4)
        if not satl0.solve(formula, method="elimination", proof=tmp_path / "p").proof:
            continue
        weaker = satl0.Formula(list(formula.clauses)[1:], list(formula.exactly_one)[1:], 6)
        if brute_force(weaker):
            tried += 1
            steps = json.loads((tmp_path / "p").read_text())["steps"]
            for at in range(len(steps)):
                altered = deepcopy(steps)
                altered[at]["literal"] *= int(rng.integers(-1, 2))
                assert certificate_error(weaker, Certificate(altered))
    assert tried > 10


def test_check_verifies_what_solve_writes(tmp_path):
    file, proof = EXAMPLES / "1in3-unsat.cnf", tmp_path / "proof"
    solved = run_cli("solve", file, "--no-cdcl", "--proof", proof)
    assert (solved.returncode, "c proof: certificate" in solved.stdout) == (20, True)
    assert run_cli("check", file, proof).returncode == 0
    assert run_cli("check", EXAMPLES / "1in3-sat.cnf", proof).returncode == 1


@pytest.mark.parametrize(
    "formula",
    [
        satl0.read(ROOT / "tests" / "formula" / "cases" / "needs-proof.cnf"),
        satl0.Formula(
            [[7 * x for x in c] for c in satl0.read(EXAMPLES / "3sat-unsat.cnf").clauses]
        ),
        satl0.read(EXAMPLES / "1in3-unsat.cnf"),
        satl0.Formula([[1], [-1]]),
        satl0.Formula([[1], []]),
    ],
)
def test_an_outside_checker_accepts_the_drat_proof(formula, tmp_path):
    assert satl0.solve(formula, method="cdcl", proof=tmp_path / "p").proof == "drat"
    clauses = list(to_cnf(formula).clauses)
    text = f"p cnf {to_cnf(formula).variables} {len(clauses)}\n"
    text += "".join(" ".join(map(str, [*clause, "0\n"])) for clause in clauses)
    assert dratify.check_proof(dratify.parse_dimacs(text), (tmp_path / "p").read_text()).ok


@pytest.mark.parametrize(
    ("opinion", "status", "checked_by", "reason"),
    [
        (True, "UNSATISFIABLE", ("pysat:glucose4",), ""),
        (None, "UNSATISFIABLE", (), "unconfirmed"),
        (False, "UNKNOWN", (), "disagrees"),
    ],
)
def test_cdcl_unsat_gets_a_second_opinion(monkeypatch, opinion, status, checked_by, reason):
    if not opinion:
        monkeypatch.setattr("satl0.checker.unsat.also_unsatisfiable", lambda *_: opinion)
    answer = satl0.solve(ODD_CYCLE, method="cdcl")
    assert (answer.status, answer.checked_by) == (status, checked_by)
    assert reason in (answer.reason or "")


def test_no_confirm_says_unconfirmed():
    result = run_cli("solve", EXAMPLES / "3sat-unsat.cnf", "--no-confirm")
    assert (result.returncode, "unconfirmed" in result.stdout) == (20, True)
