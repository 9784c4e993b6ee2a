import os
import signal
import subprocess
import threading
from pathlib import Path

import psutil
import pytest

# The tests run two at a time, and their matrices are small.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A shell starts a background job with Ctrl-C ignored, and the tests of Ctrl-C would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def corpus():
    """The folder of outside instances that SATL0_CORPUS names."""
    folder = os.environ.get("SATL0_CORPUS")
    if not folder:
        pytest.skip("set SATL0_CORPUS to a folder of instances")
    return Path(folder).resolve()


@pytest.fixture
def nothing_is_left_running():
    threads, children = set(threading.enumerate()), set(psutil.Process().children())
    yield
    assert set(threading.enumerate()) <= threads
    assert set(psutil.Process().children()) <= children


@pytest.fixture
def refused_starts(monkeypatch):
    """No process can be started. The list has the attempts."""
    starts = []

    def refuse(*arguments, **_):
        starts.append(arguments)
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(subprocess, "Popen", refuse)
    return starts
