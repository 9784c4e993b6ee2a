"""Run the tests from the project's root. Usage: python3 scripts/test.py [PYTEST ARGUMENTS]"""

import os
import sys

from environment import ROOT, prepare, run_module

EXTRAS = ("test", "cluster")

if __name__ == "__main__":
    prepare(EXTRAS)
    os.chdir(ROOT)
    run_module("pytest", ["-n", "2", *sys.argv[1:]])
