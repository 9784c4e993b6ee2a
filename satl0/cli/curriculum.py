"""satl0 curriculum"""

from typing import Any

import click

from satl0.base.errors import InputError, OutOfTime
from satl0.base.files import require_writable
from satl0.cli import shared, supervisor
from satl0.solving.answer import Status
from satl0.solving.options import Options


@click.command("curriculum")
@click.argument("file")
@click.option("-o", "--out", required=True, metavar="OUT", help="The .npz file to write.")
@shared.solve_flags("curriculum", "fill", "depth", "columns", "samples", "witness")
@shared.time_flag("A limit for finding the witness.")
@shared.solve_flags("seed")
@shared.reading_flags
def command(
    file: str,
    out: str,
    time: float | None,
    format: str | None,
    mode: str | None,
    strict: bool,
    relaxed: bool,
    witness: str | None,
    **flags: Any,
) -> None:
    """Build the tree and its lessons around a model of FILE, and save them. Trains nobody.

    `satl0 inspect OUT` describes the result. In Python,
    `satl0.train(satl0.Curriculum.load(OUT).lessons())` teaches it to a student.

    \b
    Example:
      satl0 curriculum instances/examples/3sat-sat.cnf --curriculum II -o tree.npz
    """
    from satl0.reduction.system import to_system
    from satl0.solving.request import Request
    from satl0.solving.searching import first_finding
    from satl0.solving.teaching import draw_curriculum

    options = Options(witness=shared.read_witness(witness), **flags)
    require_writable(out, file, witness)
    formula = shared.read_instance(file, mode, strict, relaxed, format=format)
    request = Request(formula, options, supervisor.deadline_for(time), shared.warn)
    try:
        found = request.checked(first_finding(request, "witness"))
    except OutOfTime:
        raise InputError("no witness was found in time; raise --time or give --witness") from None
    if found.status != Status.SAT:
        raise InputError(f"the teacher needs a model, but {file} is {found.status}")
    tree = draw_curriculum(to_system(formula), found, options, request.task.rng())
    tree.save(out)
    click.echo(
        f"wrote {out}: curriculum {tree.kind}, depth {tree.depth}, witness from {found.found_by}"
    )
