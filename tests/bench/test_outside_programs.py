import shutil

import pytest

from satl0.bench.job import Settings, execute
from satl0.bench.record import Outcome
from satl0.bench.solvers import parse_solver
from satl0.bench.suite import plan
from satl0.formats.collection import collect
from tests.bench.fakes import SAT, SAY_MODEL, UNSAT, write_files


def run(folder, text, command, **settings):
    if not shutil.which(command.split()[0]):
        pytest.skip(f"{command.split()[0]} is not installed")
    write_files(folder, {"a.cnf": text})
    solver = parse_solver(f"x={command}")
    return list(map(execute, plan(collect([folder]), [solver], Settings(30, 4096, **settings))))


def pigeons(holes):
    rows = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    rows += [[-a, -b] for hole in zip(*rows, strict=True) for a in hole for b in hole if a < b]
    lines = (" ".join(map(str, [*row, "0\n"])) for row in rows)
    return f"p cnf {holes * (holes + 1)} {len(rows)}\n" + "".join(lines)


@pytest.mark.parametrize(
    "command",
    ["minisat {} {result}", "minisat -verb=0 {} /dev/stdout", "cadical", "clasp", "clasp -n 0"],
)
@pytest.mark.parametrize(("text", "status"), [(SAT, Outcome.SAT), (UNSAT, Outcome.UNSAT)])
def test_real_solvers_are_understood(tmp_path, command, text, status):
    [record] = run(tmp_path, text, command)
    assert (record.status, bool(record.checked_by)) == (status, status == Outcome.SAT)


@pytest.mark.parametrize("command", ["cadical -c 1", "clasp --solve-limit=1"])
def test_a_solver_at_its_own_limit_gives_up(tmp_path, command):
    assert run(tmp_path, pigeons(7), command)[0].status == Outcome.UNKNOWN


@pytest.mark.parametrize("command", ["minisat", "cadical -n", "clasp -q", "sh -c 'exit 10'"])
def test_sat_without_a_model_is_unchecked(tmp_path, command):
    [record] = run(tmp_path, SAT, command)
    assert (record.status, record.checked_by) == (Outcome.SAT, ())
    assert "unchecked" in record.note


def test_sat_without_a_model_is_wrong_where_unsat_is_known(tmp_path):
    write_files(tmp_path, {"MANIFEST.tsv": "path\texpected\na.cnf\tUNSAT\n"})
    assert run(tmp_path, UNSAT, "sh -c 'echo s SATISFIABLE'")[0].status == Outcome.WRONG


def test_a_seed_is_recorded_only_if_the_program_gets_it(tmp_path):
    command = f"sh -c 'test $0 = 6 && ({SAY_MODEL})' {{seed}}"
    records = run(tmp_path, SAT, command, seed=5, repeat=2)
    assert [(r.seed, r.status) for r in records] == [(5, Outcome.CRASH), (6, Outcome.SAT)]
    assert run(tmp_path, SAT, f"sh -c '{SAY_MODEL}'")[0].seed is None


@pytest.mark.parametrize("command", ["x=sh {0}", "x=sh --config={0}", "x={0}"])
def test_a_programs_version_follows_its_files(tmp_path, command):
    script, versions = tmp_path / "solve.sh", []
    for text in ("exit 10", "exit 10", "exit 20"):
        script.write_text(text)
        script.chmod(0o700)
        versions.append(parse_solver(command.format(script)).version)
    assert versions[0] == versions[1] != versions[2]
