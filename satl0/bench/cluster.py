"""Run jobs on a Dask cluster. Each job carries its files, so workers need no shared disk."""

import logging
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from pathlib import Path

from satl0.base.errors import InputError
from satl0.bench.job import Job, execute
from satl0.bench.record import Outcome, Record
from satl0.bench.suite import as_they_finish


def run_on_cluster(jobs: Iterable[Job], address: str) -> Iterator[Record]:
    """The scheduler gives the job of a worker that dies to another worker."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
    warnings.filterwarnings("ignore", "Sending large graph")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # one line below says it all
    try:
        with Client(address, timeout=10, set_as_default=False) as client:
            executor = client.get_executor(pure=False)

            def submit(job: Job) -> Future[Record]:
                instance = job.instance.path.read_bytes() if job.sha256 else None
                students = [Path(path).read_bytes() for path in job.settings.students]
                return executor.submit(_execute_with_files, job, instance, students)

            yield from as_they_finish(jobs, submit, lambda: 2 * sum(client.nthreads().values()) + 1)
    except (OSError, ValueError, CancelledError, KilledWorker) as error:
        cause = str(error).partition("\n")[0] or "the connection was lost"
        raise InputError(
            f"the cluster at {address} failed ({cause}); run again to resume"
        ) from None


def _execute_with_files(job: Job, instance: bytes | None, students: list[bytes]) -> Record:
    if instance is None:
        return job.record(Outcome.UNREADABLE, note=f"cannot open {job.instance.name}")
    with tempfile.TemporaryDirectory(prefix="satl0-") as folder:
        paths = [Path(folder, str(number)) for number in range(1 + len(students))]
        for path, content in zip(paths, [instance, *students], strict=True):
            path.write_bytes(content)
        settings = replace(job.settings, students=tuple(map(str, paths[1:])))
        return execute(
            replace(job, instance=replace(job.instance, path=paths[0]), settings=settings)
        )
