"""The machine and the versions behind the figures."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import psutil

import satl0

PACKAGES = (
    *("numpy", "scipy", "python-sat", "highspy", "pyganak"),
    *("ortools", "pycryptosat", "xcover", "miniexact", "scikit-learn", "spams-bin"),
)


def main() -> None:
    named = re.search("model name.*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = named[1] if named else platform.machine()
    gigabytes = psutil.virtual_memory().total / 2**30
    print(f"{len(os.sched_getaffinity(0))} cores of {processor}, {gigabytes:.0f} GB")
    print(f"satl0 {satl0.__version__}, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in PACKAGES))
