"""Start one command, wait for it, and print its exit code, wall and CPU seconds and peak bytes.

Run as a bare script, for two reasons. A child's peak memory starts at its parent's, so the parent
must be small. And when standard input closes, because the harness wants it or has died, someone
must be left to kill the command's whole process group.

Arguments: SECONDS STDOUT STDERR COMMAND...
"""

import _thread
import os
import select
import sys
import time

_SIGKILL = 9  # importing `signal` would double the start-up time


def _kill_group(group: int) -> None:
    try:  # noqa: SIM105
        os.killpg(group, _SIGKILL)
    except OSError:
        pass


def _guard(group: int, seconds: float) -> None:
    select.select([0], [], [], min(seconds, 1e8))
    _kill_group(group)


def launch(seconds: str, output: str, errors: str, *command: str) -> None:
    streams = [(0, os.devnull), (1, output), (2, errors)]
    opened = [
        (os.POSIX_SPAWN_OPEN, fd, path, os.O_RDWR | os.O_CREAT, 0o600) for fd, path in streams
    ]
    started = time.perf_counter()
    pid = os.posix_spawnp(command[0], command, os.environ, file_actions=opened, setpgroup=0)
    _thread.start_new_thread(_guard, (pid, float(seconds)))
    _, status, usage = os.wait4(pid, 0)
    wall = time.perf_counter() - started
    _kill_group(pid)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        os.waitstatus_to_exitcode(status), wall, usage.ru_utime + usage.ru_stime, peak, flush=True
    )
    os._exit(0)


if __name__ == "__main__":
    launch(*sys.argv[1:])
