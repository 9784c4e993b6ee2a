import os
import subprocess
import sys

import pytest

from satl0.runtime.child import Child, ChildFailed


def test_results_arrive_in_order():
    with Child(range, 1, 4) as child:
        assert [child.poll(30) for _ in range(3)] == [1, 2, 3]


def test_running_out_of_memory_is_named():
    with Child(bytearray, 2**60) as child, pytest.raises(ChildFailed, match="out of memory"):
        child.poll(30)


@pytest.mark.skipif(os.name != "posix", reason="forks")
def test_the_watcher_for_other_systems_kills_an_orphan():
    code = "from satl0.runtime.serve import *; import time; fork_watcher(); time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as worker:
        worker.stdin.close()
        assert worker.wait(30) == -9
