"""Without a compiler, or with one that fails on some kernels, every job still gets done."""

import json
import subprocess
import sys

import pytest

import satl0
from satl0.base import kernels
from tests.helpers import ROOT

KERNELS = [
    ".".join(source.relative_to(ROOT).with_suffix("").parts)
    for source in sorted(ROOT.glob("satl0/**/*.pyx"))
]
# A new process, because this one has loaded the kernels. Python finds no module that is None here.
JOBS = """
import json, sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))
import satl0
from satl0.engines.table import ENGINES

def read(name):
    return satl0.read(f"instances/examples/{name}.cnf")

matchings = [[f"left {i}", f"right {j}"] for i in range(4) for j in range(4)]
lines = [[4 * i + j + 1 for j in range(4)] for i in range(4)]
rooks = satl0.Formula(exactly_one=lines + list(zip(*lines)))
with satl0.Solver(bootstrap_with=[[1, 2], [-1, 2]]) as solver:
    calls = [solver.solve(), solver.solve([-2]), solver.get_core()]
taught = satl0.solve(read("1in3-sat"))
print(json.dumps({
    "taught": [taught.status, taught.found_by],
    "story": taught.story,
    "fast": [
        satl0.solve(read(name), fast=True).status
        for name in ("3sat-sat", "3sat-unsat", "1in3-sat", "1in3-unsat")
    ],
    "ways": [
        satl0.count(rooks).count,
        len(list(satl0.models(rooks))),
        len(list(satl0.covers(matchings))),
    ],
    "calls": calls,
    "fewest": satl0.colour([(v, (v + 1) % 7) for v in range(7)]).lower,
    "refusals": {
        name: satl0.solve(rooks, method=name).reason
        for name, engine in ENGINES.items() if engine.missing
    },
}))
"""


def test_counting_says_that_it_could_not_look_for_groups(monkeypatch):
    monkeypatch.setattr(kernels, "is_built", lambda _: False)
    pigeons = satl0.read(ROOT / "tests" / "stored" / "2" / "counting.cnf")
    assert "was not built" in satl0.solve(pigeons, method="counting").reason


@pytest.mark.parametrize(
    ("missing", "aside"),
    [
        (KERNELS, {"walk", "decimation", "search", "pieces", "tabu"}),
        (["satl0.cover.order_kernel"], {"search"}),
    ],
    ids=["all", "one of the two of the search"],
)
def test_engines_step_aside_and_the_others_answer(missing, aside):
    command = [sys.executable, "-c", JOBS, *missing]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, "")
    done = json.loads(run.stdout)
    assert done["taught"] == ["SATISFIABLE", "curriculum"]
    assert done["fast"] == ["SATISFIABLE", "UNSATISFIABLE"] * 2
    assert done["ways"] == [24] * 3
    assert done["calls"] == [True, False, [-2]]
    assert done["fewest"] == 3
    assert aside <= set(done["refusals"])
    for name, reason in done["refusals"].items():
        assert reason.startswith(f"the engine {name} was not built")
        assert reason in done["story"]
