"""One run: a solver on an instance, measured, and its answer judged."""

import json
import platform
import tempfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from satl0.base.child import describe_exit, ran_out_of_memory
from satl0.base.errors import InputError
from satl0.base.status import Stop
from satl0.bench.measure import Measured, measure
from satl0.bench.record import Outcome, Record
from satl0.bench.solvers import Solver
from satl0.checker.model import CHECKER, first_model_error
from satl0.formats.collection import Instance
from satl0.formats.read import read
from satl0.formats.solution import parse_answers
from satl0.formats.write import write_dimacs
from satl0.formula.formula import Formula
from satl0.reduction.cnf import to_cnf

_OUTCOMES: dict[str, Outcome] = {
    Stop.TIME_LIMIT: Outcome.TIMEOUT,
    Stop.MEMORY_LIMIT: Outcome.OUT_OF_MEMORY,
}


@dataclass(frozen=True)
class Settings:
    time: float
    memory: float  # megabytes
    seed: int = 0
    repeat: int = 1
    strict: bool = False
    relaxed: bool = False
    students: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    instance: Instance
    sha256: str | None
    solver: Solver
    repeat: int
    settings: Settings

    @property
    def key(self) -> tuple[str, str, int]:
        return self.instance.name, self.solver.name, self.repeat

    def record(self, status: Outcome, **fields: Any) -> Record:
        instance, settings = self.instance, self.settings
        return Record(
            *self.key,
            seed=settings.seed + self.repeat,
            family=instance.family,
            expected=instance.expected,
            time_limit=settings.time,
            status=status,
            sha256=self.sha256,
            host=platform.node(),
            **fields,
        )


def execute(job: Job) -> Record:
    """Whatever the solver does, the result is a record."""
    settings, path = job.settings, job.instance.path
    try:
        formula = _read(path, job.sha256, job.instance.mode, settings.strict, settings.relaxed)
    except InputError as error:
        return job.record(Outcome.UNREADABLE, note=str(error).replace(str(path), job.instance.name))
    except MemoryError:
        return job.record(Outcome.OUT_OF_MEMORY, note="while the harness read the file")
    with tempfile.TemporaryDirectory(prefix="satl0-") as folder:
        if job.solver.kind == "program":  # which may read neither dialects nor archives
            path = Path(folder, "instance.cnf")
            with open(path, "wb") as file:
                write_dimacs(to_cnf(formula), file)
        seed, mode = settings.seed + job.repeat, job.instance.mode or ""
        command = job.solver.command(str(path), mode, settings.time, seed, settings.students)
        run = measure(command, settings.time, settings.memory, Path(folder))
    return replace(
        _judge(job, formula, run),
        seconds=round(run.seconds, 4),
        cpu_seconds=round(run.cpu_seconds, 3),
        peak_megabytes=round(run.megabytes, 1),
    )


@lru_cache(maxsize=2)  # the jobs of one instance follow each other
def _read(
    path: Path, _sha256: str | None, mode: str | None, strict: bool, relaxed: bool
) -> Formula:
    return read(path, mode, strict=strict, relaxed=relaxed)


def _judge(job: Job, formula: Formula, run: Measured) -> Record:
    if run.megabytes > job.settings.memory:
        return job.record(Outcome.OUT_OF_MEMORY)
    if run.seconds >= job.settings.time:
        return job.record(Outcome.TIMEOUT)
    try:
        status, models = parse_answers(run.output, "the output")
    except InputError:
        status, models = None, []
    if status not in (Outcome.SAT, Outcome.UNSAT, Outcome.UNKNOWN) or run.code not in (0, 10, 20):
        cause = describe_exit(run.code, run.errors)
        outcome = Outcome.OUT_OF_MEMORY if ran_out_of_memory(run.errors) else Outcome.CRASH
        return job.record(outcome, note=f"no answer: it {cause}")

    outside = job.solver.kind == "program"
    said: dict[str, Any] = {"found_by": job.solver.name} if outside else json.loads(run.output)
    if status == Outcome.UNKNOWN:
        outcome = _OUTCOMES.get(said.get("stopped", ""), Outcome.UNKNOWN)
        return job.record(outcome, note=said.get("reason"))
    record = job.record(
        Outcome(status),
        solve_seconds=said.get("seconds", {}).get("solve"),
        witness_seconds=said.get("seconds", {}).get("witness"),
        learning_seconds=said.get("learning_seconds"),
        found_by=said["found_by"],
        witness_from=said.get("witness_from"),
        checked_by=(CHECKER,) if status == Outcome.SAT else tuple(said.get("checked_by", ())),
        note=said.get("reason"),
    )
    if status == Outcome.UNSAT:
        problem = "UNSAT, but known to be SAT" if job.instance.expected == "SAT" else None
    elif not models:
        problem = "SAT, but with no model to check"
    elif failed := first_model_error(formula, models):
        number, why = failed
        which = f"model {number} of {len(models)}" if len(models) > 1 else "its model"
        problem = f"SAT, but in {which} {why}"
    else:
        problem = None
    if problem:
        return replace(record, status=Outcome.WRONG, checked_by=(), note=f"said {problem}")
    return record
