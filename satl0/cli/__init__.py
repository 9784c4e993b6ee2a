"""The `satl0` command. Numerical libraries load inside the commands, so that help is instant."""

import os

import click

from satl0 import __version__
from satl0.cli import bench, check, convert, curriculum, generate, inspect, learn, reproduce, solve
from satl0.cli.supervisor import supervise


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="satl0")
def cli() -> None:
    """Solve SAT through sparse linear systems. Every answer says who found it and who checked it.

    \b
    Example:
      satl0 solve instances/examples/3sat-sat.cnf
    """


for module in (check, convert, curriculum, generate, inspect, learn, reproduce, solve):
    cli.add_command(module.command)
for command in (bench.bench, bench.compare, bench.report):
    cli.add_command(command)


def main() -> None:
    # The matrices are small, and the second core is for CDCL.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    supervise(lambda: cli.main(prog_name="satl0"))
