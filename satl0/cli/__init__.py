"""The `satl0` command. Numerical libraries load inside the commands, so that help is instant."""

import gc
import os
from collections.abc import Iterator, Mapping
from typing import Any

import click

from satl0 import __version__
from satl0.cli.lean_imports import defer_rare_imports
from satl0.cli.supervisor import supervise
from satl0.runtime.loading import load

_HOMES = {
    "bench": "bench:bench",
    "check": "check:command",
    "colour": "colour:command",
    "compare": "bench:compare",
    "convert": "convert:command",
    "count": "count:command",
    "curriculum": "curriculum:command",
    "generate": "generate:command",
    "inspect": "inspect:command",
    "learn": "learn:command",
    "report": "bench:report",
    "reproduce": "reproduce:command",
    "solve": "solve:command",
}
_OTHER_SPELLINGS = {"color": "colour"}  # accepted, but not listed
# By default the garbage collector runs so often during imports that it slows a small solve.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class _Commands(Mapping[str, click.Command]):
    """Imports a command when it is asked for, so that none pays for the others."""

    def __getitem__(self, name: str) -> Any:
        return load(f"satl0.cli.{_HOMES[_OTHER_SPELLINGS.get(name, name)]}")

    def __iter__(self) -> Iterator[str]:
        return iter(_HOMES)

    def __len__(self) -> int:
        return len(_HOMES)


@click.group(
    commands=_Commands(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="satl0")
def cli() -> None:
    """Solve SAT through sparse linear systems. Every answer says who found it and who checked it.

    \b
    Example:
      satl0 solve instances/examples/3sat-sat.cnf
    """


def main() -> None:
    # The matrices are too small to gain from BLAS threads, which would take cores from CDCL.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    defer_rare_imports()
    supervise(lambda: cli.main(prog_name="satl0"))
