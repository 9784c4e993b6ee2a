"""Run satl0 from a clone. Usage: python3 scripts/run.py solve FILE"""

import sys

from environment import prepare, run_module

if __name__ == "__main__":
    prepare()
    run_module("satl0", sys.argv[1:])
