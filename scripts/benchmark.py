"""Measure every figure of docs/benchmarks.md. Leave the machine alone meanwhile.

Usage: python3 scripts/benchmark.py CORPUS HARD OUT [SECTION...]

CORPUS and HARD are the folders of public instances that the page describes. Each section writes its
tables to OUT/SECTION.md, and any chart beside them. A section whose file is there is not run again,
so the same command goes on after a stop.
"""

import os
import subprocess
import sys
from pathlib import Path
from time import monotonic

from environment import PYTHON, ROOT, prepare

# Each is a module in scripts/benchmarks, with a function `main` that prints Markdown.
SECTIONS = (
    "machine",
    "main_job",
    "public",
    "scale",
    "regular",
    "colouring",
    "rosters",
    "counts",
    "covers",
    "listing",
    "calls",
    "reading",
    "table_one",
    "l1",
    "samples",
    "slides",
    "fit",
    "dictionary",
    "families",
    "schedule",
)


def run(section: str, corpus: Path, hard: Path, out: Path) -> bool:
    """Whether the section ran to its end. Only then does its draft get the final name."""
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "SATL0_CORPUS": str(corpus),
        "SATL0_HARD": str(hard),
        "OPENBLAS_NUM_THREADS": "1",  # so that a side that says "one core" has only one
    }
    # Child processes find their work by module and name, so a section can't run as __main__.
    command = [PYTHON, "-c", f"from scripts.benchmarks.{section} import main; main()"]
    draft, started = out / f"{section}.draft", monotonic()
    with open(draft, "wb") as file:
        succeeded = subprocess.call(command, cwd=out, env=environment, stdout=file) == 0
    if succeeded:
        draft.replace(out / f"{section}.md")
    outcome = "done" if succeeded else "FAILED"
    print(f"{section}: {outcome} after {monotonic() - started:.0f} s", file=sys.stderr)
    return succeeded


if __name__ == "__main__":
    if len(sys.argv) < 4 or set(sys.argv[4:]) - set(SECTIONS):
        sys.exit(f"{__doc__}\nThe sections are {', '.join(SECTIONS)}.")
    corpus, hard, out = (Path(argument).resolve() for argument in sys.argv[1:4])
    prepare(["peers", "spams"])
    out.mkdir(parents=True, exist_ok=True)
    missing = [name for name in sys.argv[4:] or SECTIONS if not (out / f"{name}.md").exists()]
    failed = [name for name in missing if not run(name, corpus, hard, out)]
    sys.exit(f"error: these sections failed: {', '.join(failed)}" if failed else 0)
