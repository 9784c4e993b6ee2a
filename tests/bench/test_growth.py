"""Result sets grow and merge. No solver runs here: each missing job gets a record at once."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from satl0.base.errors import InputError, OptionError
from satl0.bench.growth import growing, merge
from satl0.bench.job import Settings
from satl0.bench.record import Outcome
from satl0.bench.solvers import parse_solver
from satl0.bench.store import Store, load_records
from satl0.bench.suite import plan
from satl0.formats.collection import collect
from tests.bench.fakes import SAT, UNSAT, invoke, write_files
from tests.helpers import ROOT

FIRST_VERSION = ROOT / "tests" / "stored" / "1"


@pytest.fixture(autouse=True)
def suite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"2022/easy/a.cnf": SAT, "2022/easy/b.cnf": SAT, "2023/easy/a.cnf": UNSAT}
    write_files(tmp_path / "suite", files)


def grow(*paths, out="out", solvers=("cadical300",), version=None, status=Outcome.UNKNOWN, **flags):
    """The keys of the runs that were missing."""
    chosen = [parse_solver(name) for name in solvers]
    chosen = [replace(solver, version=version or solver.version) for solver in chosen]
    jobs = plan(collect(paths), chosen, Settings(**{"time": 10.0, "memory": 4096} | flags))
    with growing(Path(out), jobs) as (left, append):
        for job in left:
            append(job.record(status))
    return [job.key for job in left]


def names(out="out"):
    return sorted({(run.instance, run.family) for run in load_records(Path(out))})


def test_only_what_is_missing_runs():
    grow("suite/2022/easy/a.cnf")
    assert grow("suite/2022") == [("b.cnf", "cadical300", 0)]
    assert grow("suite/2023") == [("2023/easy/a.cnf", "cadical300", 0)]
    assert grow("suite/2023", repeat=2) == [("2023/easy/a.cnf", "cadical300", 1)]
    assert grow("suite/2023", solvers=["satl0"]) == [("2023/easy/a.cnf", "satl0", 0)]
    assert grow("suite") == grow("suite/2022/easy/b.cnf") == []
    grow("suite", out="at once")
    assert names() == names("at once")
    assert len(load_records(Path("out"))) == 5


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_suite_is_the_same(relocate):
    grow("suite")
    before = names()
    relocate("suite", "elsewhere/suite")
    assert grow("elsewhere/suite") == []
    assert names() == before


def test_a_changed_program_is_refused_once_it_has_a_result():
    jobs = plan(collect(["suite"]), [parse_solver("cadical300")], Settings(5, 100))
    with growing(Path("out"), jobs):
        pass
    grow("suite", version="one")
    with pytest.raises(InputError, match="solver cadical300 changed from one to two"):
        grow("suite", version="two")


def test_a_later_manifest_reaches_earlier_runs():
    grow("suite/2023", status=Outcome.UNSAT)
    write_files(Path("suite/2023/easy"), {"MANIFEST.tsv": "path\texpected\tk\na.cnf\tSAT\t3\n"})
    assert grow("suite/2023") == []
    [run] = load_records(Path("out"))
    assert (run.columns, run.status) == ({"k": 3}, "WRONG")


def test_a_stop_between_the_two_files_loses_nothing(monkeypatch):
    grow("suite/2022")
    with monkeypatch.context() as stopped, pytest.raises(ZeroDivisionError):
        stopped.setattr(Store, "describe", lambda *_: 1 / 0)
        grow("suite")
    assert grow("suite") == [("2023/easy/a.cnf", "cadical300", 0)]


def test_sets_merge_and_the_result_grows():
    grow("suite/2022", out="A")
    grow("suite/2023", "suite/2022/easy/b.cnf", out="B")
    for _ in range(2):
        assert invoke("report", "A", "B", "--out", "C").exit_code == 0
    assert len(load_records(Path("C"))) == 3
    assert grow("suite", out="C") == []
    merge([Path("A"), Path("B")], Path("A"))
    assert names("A") == names("C")
    with pytest.raises(OptionError, match="add --out"):
        invoke("report", "A", "B")


def test_a_conflict_stops_a_merge_before_it_writes():
    grow("suite", out="A")
    write_files(Path("suite"), {"2022/easy/b.cnf": UNSAT})
    grow("suite/2022", out="B", time=5)
    with pytest.raises(
        InputError, match=r"--time was 10 and is 5; the file 2022/easy/b\.cnf changed"
    ):
        merge([Path("A"), Path("B")], Path("C"))
    assert not Path("C").exists()


def test_a_set_of_version_1_grows_and_says_how_its_peers_were_timed():
    out = shutil.copytree(FIRST_VERSION / "results", Path("out"))
    before = [(run.key, run.status, run.seconds, 1) for run in load_records(out)]
    assert "format version 1" not in invoke("report", out).output
    files = shutil.copytree(FIRST_VERSION, Path("stored"))
    taught, refuted = files / "taught.cnf", files / "refuted.cnf"
    assert grow(taught, solvers=["satl0", "satl0-own", "cadical300", "minisat22"]) == [
        ("taught.cnf", "minisat22", 0)
    ]
    assert grow(refuted) == []
    after = [(run.key, run.status, run.seconds, run.format_version) for run in load_records(out)]
    assert after[:-1] == before
    assert len(grow("suite")) == 3
    assert grow(taught, refuted, "suite") == []
    assert "runs of cadical300 stored in format version 1" in invoke("report", out).output


def test_version_1_finds_its_files_after_others_were_added():
    shutil.copytree(FIRST_VERSION / "results", "out")
    assert len(grow("suite")) == 3
    assert grow(FIRST_VERSION / "taught.cnf", FIRST_VERSION / "refuted.cnf", "suite") == []
    assert len(names()) == 5


def test_version_1_keeps_its_modes_and_was_not_pinned():
    settings = shutil.copytree(FIRST_VERSION / "results", Path("out")) / "settings.json"
    stored = json.loads(settings.read_text())
    stored["settings"]["instances"]["taught.cnf"][1] = "1in3"
    settings.write_text(json.dumps(stored))
    with pytest.raises(InputError, match=r"--cores was not set.*mode of taught\.cnf was 1in3"):
        grow(FIRST_VERSION / "taught.cnf", cores=1)


def test_version_1_notices_a_changed_file():
    shutil.copytree(FIRST_VERSION / "results", "out")
    with pytest.raises(InputError, match=r"taught\.cnf changed"):
        grow(write_files(Path("stored"), {"taught.cnf": SAT}))
