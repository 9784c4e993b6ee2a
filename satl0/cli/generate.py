"""satl0 generate"""

import math
import os
from pathlib import Path
from typing import Any

import click

from satl0.cli import shared
from satl0.formula.limits import MAX_LITERALS, MAX_VARIABLES

_ABOVE_ZERO_TO_ONE = click.FloatRange(0, 1, min_open=True)


@click.group("generate")
def command() -> None:
    """Make random instances. Each file's header holds the command that gives the same bytes again.

    \b
    Example:
      satl0 generate 1in3 --planted --regular -n 2400 --ratio 0.95 --count 10 -o regular
    """


def _common_flags(variables: int, ratio: float) -> shared.Decorator:
    return shared.flags(
        click.option(
            "-n",
            "--variables",
            type=click.IntRange(1, MAX_VARIABLES),
            default=variables,
            show_default=True,
        ),
        click.option(
            "--ratio",
            type=click.FloatRange(0, min_open=True),
            default=ratio,
            show_default=True,
            help="Constraints for each variable.",
        ),
        shared.seed_flag,
        click.option("--count", type=click.IntRange(1), help="Fill a folder, a seed a file."),
        click.option("-o", "--out", default="-", help="File or folder. Default: standard output."),
    )


_as_cnf_flag = click.option("--as-cnf", is_flag=True, help="Write shuffled plain CNF, pairwise.")


def _q_flag(default: float) -> shared.Decorator:
    help = "A clause with t true literals has weight q^t; lower hides the model better."
    return click.option(
        "--q", type=_ABOVE_ZERO_TO_ONE, default=default, show_default=True, help=help
    )


@command.command("ksat")
@click.option("-k", "--width", type=click.IntRange(1), default=3, show_default=True)
@_common_flags(100, 4.26)
def ksat_command(**flags: Any) -> None:
    """Uniform random k-SAT.

    \b
    Example:
      satl0 generate ksat -n 200 --seed 1 -o f.cnf
    """
    from satl0.generate.ksat import ksat

    _write("ksat", ksat, False, **flags)


@command.command("planted")
@_q_flag(1.0)
@_common_flags(100, 4.26)
def planted_command(**flags: Any) -> None:
    """3SAT around a hidden model.

    \b
    Example:
      satl0 generate planted -n 300 --q 0.4 --ratio 5 -o f.cnf
    """
    from satl0.generate.ksat import planted

    _write("planted", planted, True, **flags)


@command.command("1in3")
@click.option("--planted", is_flag=True, help="Build it around a hidden model.")
@click.option("--regular", is_flag=True, help="Make the degrees as even as possible.")
@click.option("--signed", is_flag=True, help="Allow negated literals.")
@_as_cnf_flag
@_common_flags(300, 0.95)
def one_in_three_command(**flags: Any) -> None:
    """Random 1-in-3-SAT.

    \b
    Example:
      satl0 generate 1in3 --planted --regular -n 2400 -o f.cnf
    """
    from satl0.generate.one_in_three import one_in_three

    _write("1in3", one_in_three, flags["planted"], **flags)


_family_flags = shared.flags(
    click.option("--blocks", type=click.IntRange(1), default=40, show_default=True),
    click.option("--patterns", type=click.IntRange(1), default=16, show_default=True),
    click.option(
        "--new",
        type=click.FloatRange(0, 1),
        default=0.0,
        metavar="SHARE",
        help="The share of the blocks that show a pattern from outside the family.",
    ),
    click.option(
        "--family-seed",
        type=click.IntRange(0),
        default=0,
        metavar="N",
        help="Fixes the blocks and their patterns; --seed picks the member.",
    ),
)


@command.command("family-1in3")
@_family_flags
@_as_cnf_flag
@_common_flags(1200, 1.5)
def family_1in3_command(**flags: Any) -> None:
    """1-in-3 whose models share blocks of patterns. Easy at ratio 1.5, hard at 0.8.

    \b
    Example:
      satl0 generate family-1in3 --ratio 0.8 --seed 1000 --count 10 -o hard
    """
    from satl0.generate.family import family_1in3

    _write("family-1in3", family_1in3, True, **flags)


@command.command("family-3sat")
@_family_flags
@_q_flag(1.0)
@_common_flags(1200, 10)
def family_3sat_command(**flags: Any) -> None:
    """3SAT whose models share blocks of patterns. Easy at ratio 10, hard at 5 with --q 0.4.

    \b
    Example:
      satl0 generate family-3sat --ratio 5 --q 0.4 --seed 1000 --count 10 -o hard
    """
    from satl0.generate.family import family_3sat

    _write("family-3sat", family_3sat, True, **flags)


def _write(
    family: str,
    make: Any,
    satisfiable: bool,
    seed: int,
    count: int | None,
    out: str,
    as_cnf: bool = False,
    **arguments: Any,
) -> None:
    from satl0.generate.output import Recipe, write_folder, write_one

    if any(math.isnan(value) for value in arguments.values() if isinstance(value, float)):
        raise click.UsageError("nan is not a number")
    if arguments["variables"] * arguments["ratio"] * (arguments.get("width", 3) + 1) > MAX_LITERALS:
        raise click.UsageError(f"that makes over {MAX_LITERALS:,} literals; lower -n or --ratio")
    recipe = Recipe(family, make, arguments, satisfiable, as_cnf)
    if count is None and not os.path.isdir(out):
        write_one(recipe, seed, out)
    elif out == "-":
        raise click.UsageError("--count needs a folder: add -o FOLDER")
    else:
        write_folder(recipe, range(seed, seed + (count or 1)), Path(out))
