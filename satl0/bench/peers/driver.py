"""A peer's timed process: read what `forms` wrote, call an adapter, and print JSON.

An adapter has `solve(variables, sections, seed, variant)`. It returns the numbers, from 1, of the
variables or options that it chose, or None if there is no solution.

Arguments: ADAPTER FILE SEED VARIANT
"""

import gc
import json
import os
import sys
from importlib.machinery import SourceFileLoader
from itertools import islice
from time import perf_counter
from types import ModuleType

_SEEDS = 2**31 - 1  # the peers keep a seed in a signed 32-bit integer


def read(path: str) -> tuple[int, dict[str, list[list[int]]]]:
    with open(path, "rb") as file:
        variables, sections = int(next(file)), {}
        for heading in file:
            word, count = heading.decode().split()
            sections[word] = [list(map(int, row.split())) for row in islice(file, int(count))]
    return variables, sections


def main(adapter_path: str, path: str, seed: str, variant: str) -> None:
    gc.disable()  # the collector would scan the rows again and again as they are read
    adapter = ModuleType("adapter")
    SourceFileLoader("adapter", adapter_path).exec_module(adapter)
    variables, sections = read(path)
    started = perf_counter()
    # Some solvers crash when there is nothing to satisfy.
    is_empty = not variables and not any(sections.values())
    chosen = [] if is_empty else adapter.solve(variables, sections, int(seed) % _SEEDS, variant)
    seconds = {"solve": perf_counter() - started}
    status = "UNSATISFIABLE" if chosen is None else "SATISFIABLE"
    print(json.dumps({"status": status, "model": chosen, "seconds": seconds}), flush=True)
    os._exit(0)  # as satl0 does, so that neither side is timed on freeing memory


if __name__ == "__main__":
    main(*sys.argv[1:])
