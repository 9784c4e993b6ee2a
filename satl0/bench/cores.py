"""Give each run CPUs that no other pinned run on this machine has.

The run's descendants inherit the pinning. A run waits until enough CPUs are free, and that wait is
not timed. It needs Linux.
"""

import os
import random
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from satl0.base.errors import OptionError

# The lock on a CPU is a lock on its folder. That holds between threads and between processes, such
# as the Dask workers of one machine, and it ends with its holder and leaves no file.
_CPU_FOLDER = "/sys/devices/system/cpu/cpu{}"
# Seconds between two attempts. The pause is random, so that two waiting runs don't keep taking
# half of the free CPUs each.
_LONGEST_PAUSE = 0.1


def require_cores(cores: int | None, at_once: int = 1) -> None:
    """Refuse what this machine can't do: `at_once` runs with `cores` CPUs each."""
    if cores is None:
        return
    if not hasattr(os, "sched_setaffinity"):
        raise OptionError("--cores needs Linux, since this system can't pin a run; drop the flag")
    if cores * at_once > (available := len(os.sched_getaffinity(0))):
        asked = f"--cores {cores}" + (f" with --jobs {at_once}" if at_once > 1 else "")
        raise OptionError(
            f"{asked} needs {cores * at_once} cores, but satl0 has only {available}; ask for fewer"
        )


@contextmanager
def reserved_cpus(cores: int | None) -> Iterator[list[int] | None]:
    """The numbers of `cores` CPUs of this process's own set, as soon as so many are free."""
    if cores is None:
        yield None
        return
    require_cores(cores)
    while True:
        with ExitStack() as locks:
            cpus = []
            for cpu in sorted(os.sched_getaffinity(0)):
                if _lock(cpu, locks):
                    cpus.append(cpu)
                if len(cpus) == cores:
                    yield cpus
                    return
        time.sleep(random.uniform(0, _LONGEST_PAUSE))


def _lock(cpu: int, locks: ExitStack) -> bool:
    import fcntl  # which Windows lacks

    folder = os.open(_CPU_FOLDER.format(cpu), os.O_RDONLY)
    locks.callback(os.close, folder)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
