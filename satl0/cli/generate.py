"""satl0 generate"""

import os
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from satl0.base import limits
from satl0.base.errors import OptionError
from satl0.cli import shared

if TYPE_CHECKING:
    from satl0.generate.output import Recipe

_ABOVE_ZERO_TO_ONE = shared.Real(0, 1, min_open=True)
_LITERALS_AS_CNF = 13  # a clause of three and three of two, each with its closing zero
_ENTRIES_PER_CELL = 5  # queens and Langford pairs of size n have under this times n * n entries
_ENTRIES_PER_SYMBOL = 3  # an option of a Latin square names a hole, a row and a column


class _Several(click.ParamType):
    """One value, or a list with commas. A value that comes twice counts once."""

    name = "list"

    def __init__(self, single: click.ParamType) -> None:
        self._single = single

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        words = str(value).split(",")
        if any(word.startswith("00") for word in words[1:]):
            raise OptionError(f"commas separate the values in {value}; write 1000, not 1,000")
        return tuple(dict.fromkeys(self._single.convert(word, param, ctx) for word in words))


@click.group("generate")
def command() -> None:
    """Make instances. Each file's header holds the command that gives the same bytes again.

    --count fills a folder, with a file for each seed and a MANIFEST.tsv. Sizes, ratios and holes
    may be lists with commas. Each combination then gets a subfolder, such as n50-r3.5, and its
    values become columns of the manifest, for `report --against`.

    \b
    Example:
      satl0 generate 1in3 --planted --regular -n 2400 --ratio 0.95 --count 10 -o regular
    """


_output_flags = shared.flags(
    shared.seed_flag("Picks the instance. Default: 0."),
    click.option(
        "--count",
        type=shared.Count(limits.MAX_COUNT),
        help="Fill a folder with so many files, one for each seed from --seed on.",
    ),
    click.option("-o", "--out", default="-", help="File or folder. Default: standard output."),
)


def _common_flags(variables: int, ratio: float) -> shared.Decorator:
    return shared.flags(
        click.option(
            "-n",
            "--variables",
            type=_Several(shared.Count(limits.MAX_GENERATED_VARIABLES)),
            default=variables,
            metavar="N[,N...]",
            help="The number of variables. A list fills a folder for each size.",
            show_default=True,
        ),
        click.option(
            "--ratio",
            type=_Several(shared.Real(0, min_open=True)),
            metavar="R[,R...]",
            default=ratio,
            show_default=True,
            help="Constraints for each variable. A list fills a folder for each ratio.",
        ),
        _output_flags,
    )


_as_cnf_flag = click.option(
    "--as-cnf", is_flag=True, help="Spell each constraint out as four clauses, and shuffle them."
)


def _q_flag(default: float) -> shared.Decorator:
    help = "A clause with t true literals has weight q^t; lower hides the model better."
    return click.option(
        "--q", type=_ABOVE_ZERO_TO_ONE, default=default, show_default=True, help=help
    )


@command.command("ksat")
@click.option(
    "-k",
    "--width",
    type=shared.Count(limits.MAX_WIDTH),
    default=3,
    show_default=True,
    help="Literals in a clause.",
)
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
@click.option("--regular", is_flag=True, help="Use the variables as equally often as possible.")
@click.option("--signed", is_flag=True, help="Allow negated literals.")
@_as_cnf_flag
@_common_flags(300, 0.95)
def one_in_three_command(**flags: Any) -> None:
    """Random 1-in-3-SAT. Exactly one of the three literals in each line must be true.

    \b
    Example:
      satl0 generate 1in3 --planted --regular -n 2400 -o f.cnf
    """
    from satl0.generate.one_in_three import one_in_three

    _write("1in3", one_in_three, flags["planted"], **flags)


_family_flags = shared.flags(
    click.option(
        "--blocks",
        type=shared.Count(limits.MAX_BLOCKS),
        default=40,
        show_default=True,
        help="The variables fall into so many blocks.",
    ),
    click.option(
        "--patterns",
        type=shared.Count(limits.MAX_PATTERNS),
        default=16,
        show_default=True,
        help="In a member's hidden model, each block shows one of so many patterns.",
    ),
    click.option(
        "--new",
        type=shared.Real(0, 1),
        default=0.0,
        metavar="SHARE",
        help="The share of the blocks that show a pattern from outside the family.",
    ),
    click.option(
        "--family-seed",
        type=shared.SEED,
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


def _size_flag(default: int, most: int, meaning: str) -> shared.Decorator:
    return click.option(
        "-n",
        "--size",
        "sizes",
        type=_Several(shared.Count(most)),
        default=default,
        metavar="N[,N...]",
        help=f"{meaning} A list fills a folder for each size.",
        show_default=True,
    )


@command.command("queens")
@_size_flag(8, limits.MAX_PUZZLE_SIZE, "The side of the board.")
@_output_flags
def queens_command(**flags: Any) -> None:
    """Queens that don't attack each other, as DLX. Any seed but 0 shuffles the options.

    \b
    Example:
      satl0 generate queens -n 12 -o queens.dlx
    """
    from satl0.generate.puzzles import has_queens, queens

    _write_fixed_puzzle("queens", queens, has_queens, **flags)


@command.command("langford")
@_size_flag(7, limits.MAX_PUZZLE_SIZE, "The number of pairs.")
@_output_flags
def langford_command(**flags: Any) -> None:
    """Langford pairs, as DLX. Any seed but 0 shuffles the options.

    Each number k stands twice in a row, with k others between. A row and its reverse are two
    covers.

    \b
    Example:
      satl0 generate langford -n 11 -o langford.dlx
    """
    from satl0.generate.puzzles import has_langford, langford

    _write_fixed_puzzle("langford", langford, has_langford, **flags)


@command.command("latin")
@_size_flag(30, limits.MAX_LATIN_SIZE, "The side of the square.")
@click.option(
    "--holes",
    type=_Several(_ABOVE_ZERO_TO_ONE),
    default=0.35,
    metavar="SHARE[,SHARE...]",
    show_default=True,
    help="The share of the cells that are empty. A list fills a folder for each share.",
)
@click.option("--balanced", is_flag=True, help="Spread the holes evenly over rows and columns.")
@_output_flags
def latin_command(
    sizes: tuple[int, ...], holes: tuple[float, ...], balanced: bool, **output: Any
) -> None:
    """A random Latin square with holes to fill (QWH), as DLX.

    The holes are cut from a full square, so there is always a cover.

    \b
    Example:
      satl0 generate latin -n 50 --holes 0.3 --count 10 -o squares
    """
    from satl0.generate.latin import latin
    from satl0.generate.output import PuzzleRecipe

    _require_few_files(len(sizes) * len(holes), output["count"])
    points = list(product(sizes, holes))
    recipes = [
        PuzzleRecipe("latin", latin, {"size": size, "holes": share, "balanced": balanced}, True)
        for size, share in points
    ]
    entries = sum(_ENTRIES_PER_SYMBOL * share * size**3 for size, share in points)
    _write_files(recipes, entries, **output)


def _write_fixed_puzzle(
    family: str, make: Any, has_cover: Callable[[int], bool], sizes: tuple[int, ...], **output: Any
) -> None:
    from satl0.generate.output import FixedPuzzleRecipe

    _require_few_files(len(sizes), output["count"])
    recipes = [FixedPuzzleRecipe(family, make, {"size": size}, has_cover(size)) for size in sizes]
    _write_files(recipes, sum(_ENTRIES_PER_CELL * size**2 for size in sizes), **output)


def _write(
    family: str,
    make: Any,
    satisfiable: bool,
    seed: int,
    count: int | None,
    out: str,
    variables: tuple[int, ...],
    ratio: tuple[float, ...],
    **others: Any,
) -> None:
    from satl0.generate.output import FormulaRecipe

    _require_few_files(len(variables) * len(ratio), count)
    points = [others | {"variables": n, "ratio": r} for n, r in product(variables, ratio)]
    literals = sum(_size_within_limits(point) for point in points)
    recipes = [FormulaRecipe(family, make, point, satisfiable or None) for point in points]
    _write_files(recipes, literals, seed, count, out)


def _require_few_files(recipes: int, count: int | None) -> None:
    files = recipes * (count or 1)
    limits.require_at_most("files", files, limits.MAX_COUNT, "--count, or list fewer values")


def _write_files(
    recipes: Sequence["Recipe"], literals: float, seed: int, count: int | None, out: str
) -> None:
    """`literals` is the size of one file of each recipe, together."""
    from satl0.generate.output import write_folder, write_one

    seeds = range(seed, seed + (count or 1))
    in_all = literals * len(seeds)
    limits.require_at_most("literals in all files", in_all, limits.MAX_FOLDER_LITERALS, "--count")
    limits.require_at_most("as the last seed", seeds[-1], limits.MAX_SEED, "--seed")
    if len(recipes) > 1 and out == "-":
        raise OptionError("a list of sizes or ratios needs a folder: add -o FOLDER")
    if len(recipes) == 1 and count is None and not os.path.isdir(out):
        write_one(recipes[0], seed, out)
    elif out == "-":
        raise click.UsageError("--count needs a folder: add -o FOLDER")
    else:
        write_folder(recipes, seeds, Path(out))


def _size_within_limits(arguments: dict[str, Any]) -> float:
    """The size of one file. Each flag is in range by now, but their products may not be."""
    variables, at_most = arguments["variables"], limits.require_at_most
    in_a_row = _LITERALS_AS_CNF if arguments.get("as_cnf") else arguments.get("width", 3) + 1
    literals = variables * arguments["ratio"] * in_a_row
    sizes = "-n, -k or --ratio" if "width" in arguments else "-n or --ratio"
    at_most("literals", literals, limits.MAX_GENERATED_LITERALS, sizes)
    if patterns := arguments.get("patterns"):
        in_all = arguments["blocks"] * patterns
        at_most("patterns", in_all, limits.MAX_FAMILY_PATTERNS, "--blocks or --patterns")
        in_all = variables * patterns
        at_most("values in patterns", in_all, limits.MAX_FAMILY_ENTRIES, "-n or --patterns")
    return float(max(literals, variables))
