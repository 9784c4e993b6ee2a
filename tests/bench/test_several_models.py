import pytest

from satl0.bench.job import Settings, execute
from satl0.bench.record import Outcome
from satl0.bench.solvers import parse_solver
from satl0.bench.suite import plan
from satl0.formats.collection import collect
from tests.bench.fakes import program


@pytest.mark.parametrize(("second", "status"), [("-1 2", Outcome.SAT), ("-1 -2", Outcome.WRONG)])
def test_every_printed_model_is_judged(tmp_path, second, status):
    (tmp_path / "a.cnf").write_text("p cnf 2 1\n1 2 0\n")
    script = f"echo s SATISFIABLE; echo v 1 2 0; echo v {second} 0; echo s UNSATISFIABLE"
    solver = parse_solver(program("lister", script).removeprefix("--solver="))
    [job] = plan(collect([tmp_path]), [solver], Settings(30, 4096))
    assert execute(job).status == status
