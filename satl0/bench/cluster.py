"""Run jobs on a Dask cluster. Each job carries its files, so workers need no shared disk.

The scheduler and every worker need this version of satl0, and are checked before any job is sent.
A worker that joins later without it stops the benchmark at its first job, and is named in the
error. A cluster without workers stops it too, after _SECONDS_TO_CONNECT at the start or
_SECONDS_TO_RETURN later on. Finished runs are stored by then, so the same command resumes. With
--cores, a run is pinned to cores from its worker's own set.
"""

import logging
import pickle
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from satl0 import __version__
from satl0.base.errors import InputError
from satl0.bench.job import Job
from satl0.bench.record import Outcome, Record
from satl0.bench.scratch import scratch_folder
from satl0.bench.suite import as_they_finish, execute_pinned

if TYPE_CHECKING:
    from distributed import Client

_SECONDS_TO_CONNECT = 10  # for the scheduler, and again for its first worker
_SECONDS_TO_RETURN = 120  # for a cluster that loses all its workers to replace one
# Asking for the version through this module shows that all that a job imports is there too.
_VERSION = f"{__name__}:__version__"


def run_on_cluster(jobs: Iterable[Job], address: str) -> Iterator[Record]:
    """The scheduler gives the job of a worker that dies to another worker."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
    warnings.filterwarnings("ignore", "Sending large graph")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # the InputError says enough
    try:
        with Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False) as client:
            yield from _run(jobs, client, address)
    except InputError:
        raise
    except (OSError, ValueError, CancelledError, KilledWorker) as error:
        cause = str(error).partition("\n")[0] or "the connection was lost"
        raise InputError(
            f"the cluster at {address} failed ({cause}); run again to resume"
        ) from None


def _run(jobs: Iterable[Job], client: "Client", address: str) -> Iterator[Record]:
    _check_scheduler(client, address)
    _count_threads(client, address, _SECONDS_TO_CONNECT)
    _check_workers(client)
    executor = client.get_executor(pure=False)

    def submit(job: Job) -> Future[Record]:
        instance = job.instance.path.read_bytes() if job.sha256 else None
        students = [Path(path).read_bytes() for path in job.settings.students]
        return executor.submit(pickle.loads, pickle.dumps(_Parcel(job, instance, students)))

    def room() -> int:
        """Two jobs for each thread, so that a worker never waits for its next one to arrive."""
        return 2 * _count_threads(client, address, _SECONDS_TO_RETURN) + 1

    try:
        yield from as_they_finish(jobs, submit, room)
    except Exception:
        if client.status == "running":
            _check_workers(client)  # one that joined later may be the cause
        raise


def _count_threads(client: "Client", address: str, patience: float) -> int:
    if not (threads := client.nthreads()):
        try:
            client.wait_for_workers(1, timeout=patience)
        except TimeoutError:
            raise InputError(
                f"the cluster at {address} has no workers; start one, and run again"
            ) from None
        threads = client.nthreads()
    return sum(threads.values())


def _check_scheduler(client: "Client", address: str) -> None:
    try:
        reply = client.run_on_scheduler(resolve_name, _VERSION)
    except (ImportError, AttributeError) as error:
        reply = error
    _require_same_version(f"the scheduler at {address}", reply)


def _check_workers(client: "Client") -> None:
    for worker, reply in client.run(resolve_name, _VERSION, on_error="return").items():
        if not isinstance(reply, OSError):  # a worker that has just died needs nothing
            _require_same_version(f"the worker at {worker}", reply)


def _require_same_version(who: str, reply: str | Exception) -> None:
    if reply == __version__:
        return
    if isinstance(reply, ImportError):
        problem = f"cannot load satl0 ({str(reply).splitlines()[0]})"
    else:
        problem = f"has satl0 {reply}" if isinstance(reply, str) else "has another version of satl0"
    raise InputError(f"{who} {problem}; install satl0 {__version__} there, and run again")


@dataclass(frozen=True)
class _Parcel:
    """A job with its files. Unpickling it runs the job, and gives the record.

    Dask sees only bytes. So a worker without satl0 fails the task, where it would shut down if it
    had to unpickle the task itself.
    """

    job: Job
    instance: bytes | None
    students: list[bytes]

    def __reduce__(self) -> tuple[Any, ...]:
        return _execute_with_files, (__version__, self.job, self.instance, self.students)


def _execute_with_files(
    version: str, job: Job, instance: bytes | None, students: list[bytes]
) -> Record:
    if version != __version__:
        raise InputError(f"a worker has satl0 {__version__}; install satl0 {version} there")
    if instance is None:
        return job.record(Outcome.UNREADABLE, note=f"cannot open {job.instance.name}")
    with scratch_folder() as folder:
        paths = [folder / str(number) for number in range(1 + len(students))]
        for path, content in zip(paths, [instance, *students], strict=True):
            path.write_bytes(content)
        settings = replace(job.settings, students=tuple(map(str, paths[1:])))
        return execute_pinned(
            replace(job, instance=replace(job.instance, path=paths[0]), settings=settings)
        )
