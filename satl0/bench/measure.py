"""Run a command as a process of its own, under a time and a memory limit."""

import select
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from satl0.base.child import child_environment
from satl0.bench import launch

_SAMPLING_SECONDS = 0.1
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


@dataclass(frozen=True)
class Measured:
    """CPU time and memory are summed over the process and its children."""

    code: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str
    errors: str


def measure(command: list[str], seconds: float, megabytes: float, scratch: Path) -> Measured:
    output, errors = scratch / "stdout", scratch / "stderr"
    arguments = [launch.__file__, str(seconds), str(output), str(errors), *command]
    peak, cpu = 0.0, 0.0
    with subprocess.Popen(
        [sys.executable, "-I", "-S", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=child_environment() | _ONE_THREAD,
        start_new_session=True,
        text=True,
    ) as launcher:
        assert launcher.stdout
        while peak <= megabytes * 2**20:
            if select.select([launcher.stdout], [], [], _SAMPLING_SECONDS)[0]:
                break
            memory_now, cpu_now = _usage_below(launcher.pid)
            peak, cpu = max(peak, memory_now), max(cpu, cpu_now)
        report, failure = launcher.communicate()  # closes its input, which ends the command
    if not report:
        return Measured(launcher.returncode, 0.0, 0.0, 0.0, "", failure)
    code, wall, own_cpu, own_peak = map(float, report.split())
    texts = (path.read_text(errors="replace") for path in (output, errors))
    return Measured(int(code), wall, max(cpu, own_cpu), max(peak, own_peak) / 2**20, *texts)


def _usage_below(pid: int) -> tuple[float, float]:
    memory, cpu = 0.0, 0.0
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                memory += process.memory_info().rss
                cpu += sum(process.cpu_times()[:4])
    return memory, cpu
