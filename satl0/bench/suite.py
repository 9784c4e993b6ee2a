"""A suite's jobs, and running them on this machine or on a Dask cluster."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from satl0.base.errors import InputError
from satl0.base.files import FilePath
from satl0.bench.cores import require_cores, reserved_cpus
from satl0.bench.job import Job, Settings, execute
from satl0.bench.record import Record
from satl0.bench.solvers import Solver
from satl0.formats.collection import Instance

_SECONDS_BETWEEN_LOOKS = 5  # at how many jobs may be under way; a cluster's workers come and go


def plan(instances: Sequence[Instance], solvers: Sequence[Solver], settings: Settings) -> list[Job]:
    if os.name != "posix":
        raise InputError("measured runs need a POSIX system, such as Linux, macOS or WSL")
    return [
        Job(instance, digest, solver, repeat, settings)
        for instance in instances
        for digest in [sha256(instance.path)]
        for repeat in range(settings.repeat)
        for solver in solvers
    ]


def sha256(path: FilePath) -> str | None:
    """None for a file that can't be opened, which its runs will report."""
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def run_locally(jobs: Iterable[Job], at_once: int) -> Iterator[Record]:
    with ThreadPoolExecutor(at_once) as threads:

        def submit(job: Job) -> Future[Record]:
            require_cores(job.settings.cores, at_once)
            return threads.submit(execute_pinned, job)

        yield from as_they_finish(jobs, submit, lambda: at_once)


def execute_pinned(job: Job) -> Record:
    """Run a job on CPUs of its own, if its settings ask for some."""
    with reserved_cpus(job.settings.cores) as cpus:
        return execute(job, cpus)


def as_they_finish(
    jobs: Iterable[Job], submit: Callable[[Job], Future[Record]], room: Callable[[], int]
) -> Iterator[Record]:
    """Keep `room()` jobs under way, and no more, so that waiting ones hold no memory."""
    waiting = iter(jobs)
    running: set[Future[Record]] = set()
    while running := running | set(map(submit, islice(waiting, max(0, room() - len(running))))):
        finished, running = wait(running, _SECONDS_BETWEEN_LOOKS, return_when=FIRST_COMPLETED)
        yield from (future.result() for future in finished)
