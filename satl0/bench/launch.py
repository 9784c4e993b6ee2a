"""Start one command, wait for it, and print its exit code, wall and CPU seconds and peak bytes.

Run as a bare script, for two reasons. A child's peak memory starts at its parent's, so the parent
must be small. And when standard input closes, because the harness wants it or has died, someone
must be left to kill the command and all that descends from it.

The script forks into a keeper and its child, the launcher, so that if either is killed the other
ends the run. On Linux both adopt orphans, so no descendant gets out of their reach. Elsewhere, one
that leaves its process group may outlive the run.

Arguments: SECONDS WARN_AT CPU,CPU,... STDOUT STDERR COMMAND...
"""

import ctypes
import fcntl
import os
import resource
import select
import signal
import sys
import time
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36
_PIPE_BYTES = 2**20  # the most that Linux grants by default; a solver then seldom waits to print
_LONGEST_WAIT = 1e8  # select refuses an infinite one
_HARNESS = 0  # standard input, on which nothing comes but its end


def _adopt_orphans() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _children() -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else []):
        with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
            parent = file.read().rpartition(b")")[2].split()[1]
            if int(parent) == os.getpid():
                found.append(int(name))
    return found


def _end_descendants() -> None:
    """Kill this process's children, then the orphans that it adopts from them, and so on.

    Only children are safe to kill by their id, since that isn't reused until they are waited for.
    """
    with suppress(ChildProcessError):  # none is left
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            killed = []
            for child in _children():
                with suppress(PermissionError):  # it has become another user's
                    os.kill(child, signal.SIGKILL)
                    killed.append(child)
            if not killed:
                return
            for child in killed:
                os.waitpid(child, 0)


class _Relay:
    """A pipe that empties into a file.

    Given the file itself, a command that also opens /dev/stdout would overwrite its own output.
    """

    def __init__(self, path: str) -> None:
        self._file = open(path, "wb")  # noqa: SIM115
        self.outlet, self.inlet = os.pipe()
        os.set_blocking(self.outlet, False)
        if sys.platform == "linux":
            with suppress(OSError):
                fcntl.fcntl(self.inlet, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def empty(self) -> None:
        with suppress(BlockingIOError):
            self._file.write(os.read(self.outlet, _PIPE_BYTES))
            self._file.flush()


def _spawn(command: list[str], cpus: str, output: _Relay, errors: _Relay) -> int:
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, output.inlet, 1),
        (os.POSIX_SPAWN_DUP2, errors.inlet, 2),
    ]
    if cpus:
        all_cpus = os.sched_getaffinity(0)
        os.sched_setaffinity(0, map(int, cpus.split(",")))
    pid = os.posix_spawnp(
        command[0],
        command,
        os.environ,
        file_actions=streams,
        setpgroup=0,
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # which Python ignores
    )
    if cpus:
        os.sched_setaffinity(0, all_cpus)  # keep the launcher off the command's CPUs if it can
    return pid


def _pipe_of_exits() -> int:
    """A descriptor that becomes readable when a child ends."""
    outlet, inlet = os.pipe()
    os.set_blocking(inlet, False)
    signal.set_wakeup_fd(inlet, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    return outlet


def _status_if_ended(pid: int) -> int | None:
    """Adopted orphans that have ended are waited for on the way."""
    while (ended := os.waitpid(-1, os.WNOHANG))[0]:
        if ended[0] == pid:
            return ended[1]
    return None


def _launch(keeper: int, limit: str, warning: str, cpus: str, *rest: str) -> None:
    output, errors, *command = rest
    relays, exits = [_Relay(output), _Relay(errors)], _pipe_of_exits()
    watched = [_HARNESS, keeper, exits, *(relay.outlet for relay in relays)]
    seconds, warn_at = float(limit), float(warning)
    if warn_at < seconds:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)  # inherited, until satl0 sets its handler
    started = time.perf_counter()
    pid = _spawn(command, cpus, *relays)
    status = None
    try:
        while status is None and (elapsed := time.perf_counter() - started) < seconds:
            if elapsed >= warn_at:
                os.kill(pid, signal.SIGALRM)
                warn_at = seconds
            wait = min(seconds, warn_at, elapsed + _LONGEST_WAIT) - elapsed
            ready = select.select(watched, [], [], wait)[0]
            if exits in ready:
                os.read(exits, _PIPE_BYTES)
                status = _status_if_ended(pid)
            if _HARNESS in ready or keeper in ready:
                break
            for relay in relays:
                if status is None and relay.outlet in ready:
                    relay.empty()
        wall = time.perf_counter() - started
    finally:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        if status is None:
            os.kill(pid, signal.SIGKILL)  # it may have left its group
            status = os.waitpid(pid, 0)[1]
        _end_descendants()
    for relay in relays:
        relay.empty()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        os.waitstatus_to_exitcode(status), wall, usage.ru_utime + usage.ru_stime, peak, flush=True
    )


def main() -> None:
    _adopt_orphans()
    keeper_gone, keeper_alive = os.pipe()
    if launcher := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(launcher, 0)[1])
        _end_descendants()
        if code < 0:
            sys.exit(f"the run's launcher died of signal {-code}")
        os._exit(code)
    os.close(keeper_alive)
    _adopt_orphans()  # a fork doesn't inherit it
    _launch(keeper_gone, *sys.argv[1:])
    os._exit(0)


if __name__ == "__main__":
    main()
