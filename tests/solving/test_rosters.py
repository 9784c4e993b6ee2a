"""Rosters written with CardEnc, from a file, from Python and in a Solver."""

import json
import re

import pytest
from pysat.card import CardEnc, EncType
from pysat.examples.genhard import PHP
from pysat.formula import CNF, IDPool

import satl0
from satl0.base import kernels
from satl0.structure.bounds.runs import KERNEL
from scripts.rosters import COUNTING_ENCODINGS, Roster, switched
from tests.helpers import run_cli

pytestmark = pytest.mark.skipif(not kernels.is_built(KERNEL), reason="it needs the kernel")

ENOUGH = Roster(people=12, days=14, posts=3, need=2)
SHORT = ENOUGH._replace(people=11, short=7)
WHY = "42 rows need 2 each, 84 in all; 11 rows allow 7 each, 77 in all"


def holds(model, clauses):
    true = set(model)
    return all(not true.isdisjoint(clause) for clause in clauses)


@pytest.mark.parametrize("encoding", COUNTING_ENCODINGS)
def test_a_short_roster_in_a_file_gets_an_argument_and_a_certificate(encoding, tmp_path):
    file, proof = tmp_path / "roster.cnf", tmp_path / "proof.json"
    CNF(from_clauses=SHORT.cnf(encoding).clauses).to_file(file)
    run = run_cli("solve", file, "--fast", "--time", 60, "--proof", proof)
    assert run.returncode == 20 and WHY in run.stdout and "found by: counting" in run.stdout
    assert run_cli("check", file, proof).returncode == 0
    CNF(from_clauses=SHORT._replace(short=0).cnf(encoding).clauses).to_file(file)
    assert run_cli("check", file, proof).returncode != 0


@pytest.mark.parametrize("encoding", COUNTING_ENCODINGS)
def test_a_model_has_values_for_the_auxiliaries(encoding):
    cnf = ENOUGH.cnf(encoding)
    answer = satl0.solve(cnf, method="counting")
    assert answer.found_by == "counting" and holds(answer.model, cnf.clauses)


def test_counting_rounds_a_roster_with_rests_to_a_model():
    for people in 20, 26:
        roster = Roster(people, days=20, posts=4, need=people // 5, rests=True).cnf("native")
        assert satl0.solve(roster, method="counting").status == "SATISFIABLE"


@pytest.mark.parametrize("encoding", ["ladder", "bitwise", "seqcounter"])
@pytest.mark.parametrize("method", ["search", "decimation", "walk"])
def test_the_other_engines_get_the_bounds_too(encoding, method):
    cells, clauses, top = range(6), [], 216
    for a, b in ((a, b) for a in cells for b in cells):
        for x, y, z in (36, 6, 1), (36, 1, 6), (1, 6, 36):
            row = [1 + x * a + y * b + z * c for c in cells]
            rule = CardEnc.equals(row, 1, top_id=top, encoding=getattr(EncType, encoding))
            clauses, top = clauses + rule.clauses, rule.nv
    answer = satl0.solve(clauses, method=method, time=60)
    assert answer.found_by == method and holds(answer.model, clauses)
    assert any("encode 108 bounds" in line for line in answer.story)


def test_the_engines_start_again_if_a_model_does_not_extend_to_the_auxiliaries():
    rule = CardEnc.atmost(range(1, 21), 15, encoding=EncType.totalizer).clauses
    some, none_of = list(range(1, 21)), [[-x] for x in range(901, 905)]

    def solved(output):
        """The totalizer's outputs are 21, 22, ...: at least one, at least two, and so on."""
        clauses = [*rule, some, [-output, 901, 902, 903, 904], *none_of]
        return clauses, satl0.solve(clauses, method="walk", time=20)

    clauses, easy = solved(40)
    assert holds(easy.model, clauses) and "encode 1 bound" in easy.story[0]
    clauses, misled = solved(23)
    assert holds(misled.model, clauses) and not misled.story


def test_clauses_that_block_models_hide_no_encoding():
    clauses = ENOUGH.cnf("seqcounter").clauses
    first = satl0.solve(clauses, method="counting").model
    clauses.append([-literal for literal in first])
    second = satl0.solve(clauses, method="counting")
    assert holds(second.model, clauses) and second.found_by == "counting"


@pytest.mark.parametrize("encoding", ["native", "totalizer"])
def test_a_limit_may_count_working_days_that_the_posts_imply(encoding):
    roster, limits = SHORT.cnf("native"), []
    days = [list(range(463 + 14 * person, 477 + 14 * person)) for person in range(11)]
    implied = [[-duty, 463 + (duty - 1) // 3] for duty in range(1, 463)]
    rows = [row for row in roster.atmosts if len(row[0]) != 42] + [(row, 7) for row in days]
    pool, how = IDPool(start_from=1000), getattr(EncType, encoding)
    for literals, bound in rows:
        rule = CardEnc.atmost(literals, bound, vpool=pool, encoding=how)
        implied, limits = implied + rule.clauses, limits + rule.atmosts
    answer = satl0.solve(satl0.Formula(implied, at_most=limits), method="counting")
    assert str(answer.argument) == f"{WHY}; 154 rows link the two"
    assert answer.checked_by == ("certificate",)


def test_the_argument_names_the_absences_that_it_rests_on():
    away = [-duty for duty in range(1, 43)]
    argument = satl0.solve(ENOUGH.cnf("seqcounter"), assume=away, method="counting").argument
    assert str(argument) == f"{WHY}; this rests on 42 fixed literals"
    assert argument.fixed == tuple(away)


def test_a_solver_names_the_switches_of_the_rules_that_clash():
    clauses, switches = switched(SHORT.rules("totalizer"))
    one_post_a_day = {s for n, s in enumerate(switches[42:]) if n % 15}
    with satl0.Solver(bootstrap_with=clauses, time=60) as solver:
        assert not solver.solve(switches)
        assert set(solver.get_core()) == set(switches) - one_post_a_day
        assert solver.answer.checked_by == ("certificate",) and str(solver.answer.argument) == WHY
        switches.remove(switches[42])  # the first person's limit
        assert solver.solve(switches) and holds(solver.get_model(), clauses)


def test_counting_sees_pairs_behind_a_switch():
    clauses, switches = switched([PHP(12).clauses])
    answer = satl0.solve(clauses, assume=switches, method="counting", core=True)
    assert (answer.checked_by, answer.core) == (("certificate",), switches)


def test_counting_still_finds_groups_that_reach_through_a_decoded_bound():
    holes, clauses, top = 8, [], 72
    for hole in range(1, holes + 1):
        seats, is_taken = list(range(hole, 73, holes)), top + 1
        clauses += [[-seat, is_taken] for seat in seats[:3]]
        clauses += [[-seats[a], -seats[b]] for a, b in ((0, 1), (0, 2), (1, 2))]
        rule = CardEnc.atmost([is_taken, *seats[3:]], 1, top_id=is_taken)
        clauses, top = clauses + rule.clauses, rule.nv
    clauses += [list(range(first, first + holes)) for first in range(1, 73, holes)]
    assert satl0.solve(clauses, method="counting").checked_by == ("certificate",)


def test_the_argument_has_its_rows_in_python_in_json_and_with_v(tmp_path):
    with (file := tmp_path / "roster.cnfp").open("w") as stream:
        SHORT.cnf("native").to_fp(stream)  # `to_file` fails in python-sat 1.9.dev24
    argument = satl0.solve(satl0.read(file), method="counting").argument
    assert (argument.needed, argument.allowed, argument.elsewhere) == (84, 77, 0)
    first = f"at least 2 of {' '.join(map(str, range(1, 463, 42)))}"
    assert str(argument.needs[0]) == first and argument.allows[0].literals == (*range(1, 43),)
    solve = "solve", file, "--method", "counting"
    assert first in run_cli(*solve, "-v").stdout and first not in run_cli(*solve).stdout
    in_json = json.loads(run_cli(*solve, "--json").stdout)["argument"]
    assert (in_json["text"], in_json["needs"][0]["count"], len(in_json["allows"])) == (WHY, 2, 11)


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ("1 2 3 4 >= 3/1 2 3 4 <= 2", "1 row needs 3; 1 row allows 2"),
        ("-1 -2 -3 -4 -5 >= 3/-1 -2 -3 -4 -5 <= 2", "1 row needs 3; 1 row allows 2"),
        (
            "1 2 3 4 5 >= 4/1 2 3 4 <= 2",
            "needs 4; 1 row allows 2; at most 1 can come from elsewhere",
        ),
        (
            "1 2 3 4 >= 2/1 2 3 4 5 <= 2/5 0",
            "1 row needs 2; 1 row allows 2; 1 is taken in any case",
        ),
        ("1 2 3 4 5 >= 3/-1 0/-2 0/-3 0", "1 row needs 3; at most 2 can be true"),
    ],
)
def test_the_argument_adds_up_whatever_the_rows(lines, why, tmp_path):
    (file := tmp_path / "rows.cnf").write_text(lines.replace("/", "\n") + "\n")
    argument = satl0.solve(satl0.read(file), method="counting").argument
    assert (
        str(argument).split("; this rests")[0].endswith(why)
        and argument.needed > argument.allowed + argument.elsewhere
    )


def test_a_core_shows_rows_as_they_were_written(tmp_path):
    file = tmp_path / "rows.cnf"
    file.write_text("p cnf+ 6 3\n1 -2 3 >= 3\n-2 -4 -5 <= 2\n4 5 6 = 0\n")
    shown = re.findall("c core line .: (.*)", run_cli("solve", file, "--core").stdout)
    assert shown == [
        "at least 3 of 1 -2 3",
        "at most 2 of -2 -4 -5",
        "exactly 0 of 4 5 6, for at most 0",
    ]
