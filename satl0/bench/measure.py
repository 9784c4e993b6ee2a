"""Run a command as a process of its own, under a time and a memory limit.

A run is timed from its start to its end, and gets one BLAS thread. `launch` keeps the time limit
and ends every descendant. This module samples the memory, which is that of all the run's processes
together. On Linux a page that they share counts once. Standard output and standard error are pipes,
so /dev/stdout works as a solver's result file. A run inherits no MALLOC_ variable; to give a solver
one, start its command with `env`.
"""

import select
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import thread_time

import psutil

from satl0.bench import launch
from satl0.runtime.child import child_environment

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.1, 1.0  # seconds between two samples
_SAMPLING_SHARE = 0.05  # of one core: a costly sample is followed by a longer pause
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


@dataclass(frozen=True)
class Measured:
    """CPU time and memory are summed over the process and its descendants."""

    code: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str
    errors: str


def measure(
    command: list[str],
    seconds: float,
    megabytes: float,
    scratch: Path,
    cores: Sequence[int] | None = None,
    warn_seconds: float = 0.0,
) -> Measured:
    """`cores` are the numbers of the CPUs to which the run is pinned.

    `warn_seconds` before the limit the command gets SIGALRM, on which satl0 prints its best answer
    as at its own time limit. A command with no handler for that signal doesn't notice it.
    """
    output, errors = scratch / "stdout", scratch / "stderr"
    warn_at = seconds - warn_seconds
    arguments = [seconds, warn_at, ",".join(map(str, cores or ())), output, errors, *command]
    with subprocess.Popen(
        [sys.executable, "-I", "-S", launch.__file__, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=_environment(),
        start_new_session=True,
        text=True,
    ) as keeper:
        assert keeper.stdout
        usage, pause = _Usage(keeper.pid), _SHORTEST_PAUSE
        while usage.peak <= megabytes * 2**20:
            if select.select([keeper.stdout], [], [], pause)[0]:
                break
            started = thread_time()
            usage.sample()
            pause = (thread_time() - started) / _SAMPLING_SHARE
            pause = min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE)
        report, failure = keeper.communicate()  # closes its input, which ends the command
    usage.kill_survivors()
    if not report:
        return Measured(keeper.returncode, 0.0, 0.0, 0.0, "", failure)
    code, wall, cpu, peak = map(float, report.split())
    texts = (path.read_text(errors="replace") for path in (output, errors))
    return Measured(int(code), wall, max(cpu, usage.cpu), max(peak, usage.peak) / 2**20, *texts)


def _environment() -> dict[str, str]:
    """Without settings for the allocator, since those that Dask gives a worker slow a solver."""
    inherited = child_environment().items()
    kept = {name: value for name, value in inherited if not name.startswith("MALLOC_")}
    return kept | _ONE_THREAD


class _Usage:
    """The most bytes and CPU seconds that a run's processes were seen to use together."""

    def __init__(self, keeper: int) -> None:
        self.peak, self.cpu = 0.0, 0.0
        self._keeper = keeper
        self._processes: set[psutil.Process] = set()

    def sample(self) -> None:
        self._processes = {process for process in self._processes if process.is_running()}
        with suppress(psutil.Error):
            # The first is the launcher, which is no part of the run.
            self._processes.update(psutil.Process(self._keeper).children(recursive=True)[1:])
        resident, cpu = [], 0.0
        for process in self._processes:
            with suppress(psutil.Error):
                resident.append(process.memory_info().rss)
                cpu += sum(process.cpu_times()[:4])
        self.cpu, self.peak = max(self.cpu, cpu), max([self.peak, *resident])
        # Sharing is costly to measure, so it is measured only where it could raise the peak.
        if sum(resident) > self.peak and (first := self._distinct_bytes()) > self.peak:
            # If a process ends during a count, its shared pages pass to the others and are counted
            # twice. So the lower of two counts is taken.
            self.peak = max(self.peak, min(first, self._distinct_bytes()))

    def kill_survivors(self) -> None:
        """There are some only if both keeper and launcher were killed, or outside Linux."""
        for process in self._processes:
            with suppress(psutil.Error):  # psutil refuses a number that was reused
                for member in [process, *process.children(recursive=True)]:
                    with suppress(psutil.Error):
                        member.kill()

    def _distinct_bytes(self) -> int:
        total = 0
        for process in self._processes:
            with suppress(psutil.Error):
                total += _share_of_memory(process)
        return total


def _share_of_memory(process: psutil.Process) -> int:
    """Linux divides each page among those who share it. Elsewhere each is charged in full."""
    if sys.platform == "linux":
        with suppress(psutil.AccessDenied):
            return process.memory_full_info().pss
    return process.memory_info().rss
