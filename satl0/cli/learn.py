"""satl0 learn"""

import os
from typing import Any

import click

from satl0.base.files import require_writable
from satl0.cli import shared


@click.command("learn")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("-o", "--out", required=True, metavar="STUDENT", help="The .npz file to write.")
@click.option("--student", metavar="FILE", help="Add to this stored student.")
@shared.time_flag("Stop solving members in time to finish within about this long.")
@shared.jobs_flag("Members to solve at once.")
@shared.solve_flags("seed")
@shared.reading_flags
def command(paths: tuple[str, ...], out: str, **options: Any) -> None:
    """Learn what the models of a family of instances share, for `solve --student`.

    The instances must number their variables alike. Easy ones are solved first, and what they
    teach is tried on the others. If they share nothing, no student is written and the exit code
    is 1.

    \b
    Example:
      satl0 generate family-1in3 --ratio 1.5 --count 300 -o easy
      satl0 learn easy -o family.npz
    """
    from satl0.bench.text import printable
    from satl0.formats.collection import collect
    from satl0.learning.loop import learn

    def report(name: str, reason: str) -> None:
        click.echo(printable(f"skipped {name}: {reason}"), err=True)

    def note(text: str) -> None:
        click.echo(printable(text), err=True)

    require_writable(out, *paths)
    if os.path.isfile(out):  # it may be a member in one of the folders
        require_writable(out, *(member.path for member in collect(paths, options["mode"])))
    with shared.progress_bar() as progress:
        student = learn(paths, progress=progress, on_skip=report, on_note=note, **options)
    student.save(out)
    click.echo("\n".join([*student.describe(), f"skipped: {len(student.skipped)}"]))
