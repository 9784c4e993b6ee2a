"""satl0 reproduce"""

import json
from dataclasses import asdict
from itertools import count
from typing import TYPE_CHECKING, Any

import click

from satl0.base.limits import MAX_DENSITY, MAX_SHARE, MAX_STEPS
from satl0.cli import shared

if TYPE_CHECKING:
    from satl0.experiments.table_one import Column

_ROWS = {
    "m x n": "{m} x {n}",
    "p(X_child)": "{p}",
    "Rank(A X_child)": "{rank:.1f}",
    "Samples": "{samples}",
    "Validated": "{validated:.1%}",
    "Recovered": "{recovered}/{trials}",
    "Seconds": "{seconds:.1f}",
}
_NOTES = """\
published: the figures in the paper.
paper:     the paper's methods, run here.
improved:  satl0's own l1 solver, grader and factoriser, on the same samples.
Validated: the share of the non-zero samples whose solutions pass the grader.
Recovered: the trials in which the student's X equals the teacher's, up to order and sign.
The paper leaves choices open, so these problems may be easier than its own. --steps, --density
and --sampler vary those choices."""


@click.command("reproduce")
@click.option("--json", "as_json", is_flag=True, help="Print the measured columns as a JSON list.")
@click.option("--method", type=click.Choice(["paper", "improved"]), help="Default: both.")
@click.option(
    "--share",
    type=shared.Real(0, MAX_SHARE, min_open=True),
    default=1.0,
    metavar="FRACTION",
    help="Use this fraction of the paper's samples.",
)
@click.option(
    "--steps",
    type=shared.Count(MAX_STEPS),
    metavar="N",
    help="Steps of the paper's gradient descent. Default: 290.",
)
@click.option(
    "--density",
    type=shared.Count(MAX_DENSITY),
    metavar="N",
    help="Ones in each half of a clause row of A. Default: 4.",
)
@click.option(
    "--sampler",
    type=click.Choice(["balanced", "bernoulli"]),
    help="bernoulli draws independently, as in the paper's (A1). Default: balanced.",
)
@shared.seed_flag("Fixes all random choices.")
def command(as_json: bool, method: str | None, share: float, seed: int, **choices: Any) -> None:
    """Run Table 1 of the paper, with its methods and with improved ones. Takes about a minute.

    The results are printed beside the published figures. --steps, --density and --sampler vary
    what the paper leaves open. With --json, each column is an object with method, curriculum,
    depth, m, n, p, rank, samples, validated (0 to 1), recovered, trials and seconds.

    \b
    Examples:
      satl0 reproduce --method improved --share 0.02
      satl0 reproduce --method paper --share 0.02 --steps 200 --sampler bernoulli
    """
    from satl0.experiments import table_one

    methods = (method,) if method else tuple(table_one.METHODS)
    runs, done = len(methods) * sum(table_one.RUNS.values()), count(1)
    given = {name: value for name, value in choices.items() if value is not None}
    with shared.progress_bar() as progress:
        columns = table_one.reproduce(
            methods, seed, share, lambda: progress("training", next(done), runs), **given
        )
    if as_json:
        click.echo(json.dumps([asdict(column) for column in columns]))
    else:
        _print_table([*table_one.PUBLISHED, *columns])
        if share < 1:
            click.echo(
                f"This run had {share:.0%} of the paper's samples; its methods may need all."
            )


def _print_table(columns: list["Column"]) -> None:
    for kind, depth in dict.fromkeys((column.curriculum, column.depth) for column in columns):
        group = [column for column in columns if (column.curriculum, column.depth) == (kind, depth)]
        click.echo(f"{f'Curriculum {kind}, depth {depth}':<24}", nl=False)
        click.echo("".join(f"{column.method:>12}" for column in group))
        for name, pattern in _ROWS.items():
            cells = (
                "-" if name == "Seconds" and c.seconds is None else pattern.format(**asdict(c))
                for c in group
            )
            click.echo(f"  {name:<22}" + "".join(f"{cell:>12}" for cell in cells))
        click.echo()
    click.echo(_NOTES)
