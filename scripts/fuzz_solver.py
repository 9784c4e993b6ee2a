"""Make random calls on satl0.Solver and on PySAT's, under every name, until they disagree.

For each seed, it also checks the proofs of one run of calls.

Usage: python -m scripts.fuzz_solver [SEEDS [FIRST_SEED]]
"""

import sys

from tests.incremental.machine import NAMES, Machine
from tests.incremental.proofs import random_calls

_CALLS = 60


def fuzz(seeds: int = 1000, first: int = 0) -> None:
    for name in NAMES:
        for seed in range(first, first + seeds):
            try:
                Machine(name, seed).run(_CALLS)
                random_calls(name, seed)
            except Exception as error:
                error.add_note(f"under the name {name}, with the seed {seed}")
                raise
        print(f"{name}: {seeds * _CALLS:,} calls agree", flush=True)


if __name__ == "__main__":
    fuzz(*map(int, sys.argv[1:]))
