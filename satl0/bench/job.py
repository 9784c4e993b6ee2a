"""One run: a solver on an instance, prepared, measured, and its answer judged.

The harness reads the instance and writes the solver's input before the clock starts. A peer gets
its own form (see `peers.forms`), an outside program a clean DIMACS copy in plain CNF, and satl0 the
file itself. A peer that can't express the formula is not run, and its record is UNKNOWN with a
note. A run over the memory limit or the time limit is recorded as such, whatever it printed.

Repeat r has the seed `Settings.seed` + r. A peer that takes no seed has its rows shuffled by it
instead, and seed 0 leaves them in order. A record's `cores` is the number that the run was pinned
to. Without pinning it is 1 for a single-threaded peer, and all available cores for the others.
"""

import io
import math
import platform
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from satl0.base.errors import InputError
from satl0.bench.judging import judge, read_claim
from satl0.bench.measure import Measured, measure
from satl0.bench.peers.forms import Inexpressible, Prepared, prepare
from satl0.bench.peers.table import Form
from satl0.bench.record import Outcome, Record
from satl0.bench.scratch import scratch_folder
from satl0.bench.solvers import Solver
from satl0.formats.collection import Instance
from satl0.formats.read import read
from satl0.formats.write import write_dimacs
from satl0.formula.formula import Formula
from satl0.reduction.cnf import to_cnf
from satl0.runtime.cores import available_cores

_FORMS_KEPT = 6  # enough for all the solvers of one instance and repeat
_compiling = threading.Lock()


@dataclass(frozen=True)
class Settings:
    time: float
    memory: float  # megabytes
    seed: int = 0
    repeat: int = 1
    strict: bool = False
    relaxed: bool = False
    students: tuple[str, ...] = ()
    cores: int | None = None  # how many each run is pinned to
    format: str | None = None  # of every instance, whatever its suffix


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

    @property
    def seed(self) -> int:
        return self.settings.seed + self.repeat

    def record(self, status: Outcome, **fields: Any) -> Record:
        instance, settings = self.instance, self.settings
        return Record(
            *self.key,
            seed=self.seed if self.solver.seeded else None,
            columns=instance.columns,
            family=instance.family,
            expected=instance.expected,
            time_limit=settings.time,
            status=status,
            sha256=self.sha256,
            host=platform.node(),
            **fields,
        )


class _Source(NamedTuple):
    """All that decides which formula a file gives."""

    path: Path
    sha256: str | None
    format: str | None
    mode: str | None
    strict: bool
    relaxed: bool


def execute(job: Job, cpus: Sequence[int] | None = None) -> Record:
    """Whatever the solver does, the result is a record. The run is pinned to `cpus`, if given."""
    instance, settings, peer = job.instance, job.settings, job.solver.peer
    source = _Source(
        instance.path, job.sha256, settings.format, instance.mode, settings.strict, settings.relaxed
    )
    prepared, text = None, None
    try:
        formula = _read(source)
        if peer:
            prepared = _prepared(source, peer.form, 0 if peer.takes_seed else job.seed)
            text = prepared.text
        elif job.solver.kind == "program":  # which may read neither dialects nor archives
            text = _plain_dimacs(source)
    except InputError as error:
        note = str(error).replace(str(instance.path), instance.name)
        return job.record(Outcome.UNREADABLE, note=note)
    except MemoryError:
        return job.record(Outcome.OUT_OF_MEMORY, note="while the harness read the file")
    except Inexpressible as error:
        return job.record(Outcome.UNKNOWN, note=f"not run: {error}")

    run, result = _run(job, text, cpus)
    if run.megabytes > settings.memory:
        record = job.record(Outcome.OUT_OF_MEMORY)
    elif run.seconds >= settings.time:
        record = job.record(Outcome.TIMEOUT)
    else:
        claim = read_claim(job.solver, run, result, settings.time)
        if prepared:
            claim = replace(claim, models=[prepared.model(formula, each) for each in claim.models])
        record = judge(job.record(Outcome.UNKNOWN), claim, formula, run)
    return replace(
        record,
        seconds=round(run.seconds, 4),
        cpu_seconds=round(run.cpu_seconds, 3),
        peak_megabytes=round(run.megabytes, 1),
        cores=len(cpus) if cpus else available_cores() if job.solver.threaded else 1,
    )


def _run(job: Job, text: bytes | None, cpus: Sequence[int] | None) -> tuple[Measured, str]:
    """Run on `text`, or else on the instance's own file. Also gives what the result file holds."""
    solver, settings, path = job.solver, job.settings, job.instance.path
    if solver.peer and solver.peer.compiles_on_import:
        with _compiling:
            _import_once(solver.peer.package)
    with scratch_folder() as folder:
        if text is not None:
            path = folder / "instance.cnf"
            path.write_bytes(text)
        result, mode = folder / "result", job.instance.mode or ""
        command = solver.command(
            str(path),
            mode,
            settings.time,
            job.seed,
            settings.students,
            str(result),
            settings.format,
        )
        warning = solver.warning_seconds(settings.time)
        run = measure(
            command, settings.time, settings.memory, folder, cores=cpus, warn_seconds=warning
        )
        return run, result.read_text(errors="replace") if result.is_file() else ""


@cache
def _import_once(package: str) -> None:
    """Untimed, so that the package's compiled code is on disk before its first run."""
    with scratch_folder() as folder:
        measure([sys.executable, "-P", "-c", f"import {package}"], math.inf, math.inf, folder)


@lru_cache(maxsize=2)  # the jobs of one instance follow each other
def _read(source: _Source) -> Formula:
    return read(
        source.path, source.mode, format=source.format, strict=source.strict, relaxed=source.relaxed
    )


@lru_cache(maxsize=_FORMS_KEPT)
def _prepared(source: _Source, form: Form, shuffle_seed: int) -> Prepared:
    return prepare(_read(source), form, shuffle_seed)


@lru_cache(maxsize=2)
def _plain_dimacs(source: _Source) -> bytes:
    file = io.BytesIO()
    write_dimacs(to_cnf(_read(source)), file)
    return file.getvalue()
