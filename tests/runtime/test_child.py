import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil
import pytest

from satl0.base.errors import ChildFailed
from satl0.runtime.child import Child, in_a_child
from satl0.runtime.deadline import Deadline
from satl0.runtime.turns import finish
from tests.helpers import eventually, gone

pytestmark = pytest.mark.usefixtures("nothing_is_left_running")


def next_of(child):
    return finish(child.next_result(), Deadline.after(30))


def test_results_arrive_in_order():
    with Child(range, 1, 4) as child:
        assert [next_of(child) for _ in range(3)] == [1, 2, 3]
        with pytest.raises(ChildFailed):
            next_of(child)


def test_running_out_of_memory_is_named():
    with pytest.raises(ChildFailed, match="out of memory"):
        finish(in_a_child(bytearray, 2**60), Deadline.after(30))


def test_a_child_outlives_the_thread_that_started_it():
    def start():
        next_of(child := Child(count))
        return child

    with ThreadPoolExecutor(1) as pool:
        started = pool.submit(start)
    with started.result() as child:
        assert child._process.poll() is None and next_of(child) == 1


def test_python_can_exit_while_work_still_waits_for_a_child():
    program = (
        "import time, satl0.runtime.child as c; work = c.in_a_child(time.sleep, 60); next(work)"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=30)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.skipif(os.name != "posix", reason="forks, and sends signals")
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGIO])", ""),
        ("os.close(0), os.close(1)", ""),
        ("", "os.fork() or (os.close(2), time.sleep(60), os._exit(0))"),
    ],
    ids=["the signal is blocked", "standard streams are closed", "a fork lives on"],
)
def test_a_child_dies_with_its_parent(before, after):
    program = f"""
import os, signal, sys, time
from satl0.runtime.child import Child
from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import finish
{before}
child = Child(map, time.sleep, [0, 60])
finish(child.next_result(), NEVER)
{after}
print(child._process.pid, file=sys.stderr, flush=True)
time.sleep(60)
"""
    with psutil.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stderr.readline()))
        forks = [each for each in parent.children() if each != child]
        parent.kill()
    try:
        assert eventually(lambda: gone(child))
    finally:
        for fork in forks:
            fork.kill()
