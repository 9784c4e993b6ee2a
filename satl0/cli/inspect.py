"""satl0 inspect"""

import os
from typing import Any

import click

from satl0.base.files import require_writable
from satl0.cli import shared


@click.command("inspect")
@click.argument("path")
@click.option(
    "--plot",
    metavar="OUT",
    help="Draw the tree, or an instance's system. A large tree is shown in part. The suffix sets "
    "the format. Default: PNG.",
)
@shared.reading_flags
def command(path: str, plot: str | None, **reading: Any) -> None:
    """Show the sizes, ranks and diagnostics of an instance, a curriculum or a student.

    \b
    Example:
      satl0 inspect instances/examples/3sat-sat.cnf --plot system.png
    """
    from satl0.base import archive
    from satl0.base.stored_kinds import ALL_KINDS, readers
    from satl0.inspection import pictures
    from satl0.inspection.views import VIEWS
    from satl0.reduction.system import to_system

    if plot is not None:
        pictures.picture_format(plot)
        require_writable(plot, path)
    if _is_archive(path):
        subject = archive.load(path, readers(ALL_KINDS), "curriculum or student")
    else:
        subject = to_system(shared.read_instance(path, **reading))
    view = VIEWS[type(subject)]
    for line in view.lines(subject):
        click.echo(line)
    if plot is not None:
        name = "standard input" if path == "-" else click.format_filename(path, shorten=True)
        pictures.save(view.draw(subject, name), plot)


def _is_archive(path: str) -> bool:
    """A pipe can be read only once, and the reader explains a path that can't be read at all."""
    from satl0.base.opening import open_binary

    if path == "-" or not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open_binary(path) as file:
        return file.read(4) == b"PK\x03\x04"
