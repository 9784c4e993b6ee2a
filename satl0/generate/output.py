"""Write generated instances, each with the command that makes it again."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

from numpy.random import default_rng

from satl0.base.files import file_or_stdout, make_folder
from satl0.formats import manifest
from satl0.formats.write import write_dimacs
from satl0.formats.write_dlx import DlxText
from satl0.formula.formula import Formula
from satl0.generate.puzzles import shuffled
from satl0.reduction.cnf import to_cnf

# What stands for each swept argument in the name of a file or a folder.
_LETTERS = {"variables": "n", "size": "n", "ratio": "r", "holes": "h"}
_EXPECTED = {True: "SAT", False: "UNSAT", None: None}


@dataclass(frozen=True)
class Recipe(ABC):
    """`make` gives the instance for the arguments, which are also the command's flags."""

    family: str
    make: Callable[..., Any]
    arguments: dict[str, Any]
    satisfiable: bool | None  # None if it isn't known

    suffix: ClassVar[str]

    @abstractmethod
    def write(self, seed: int, file: BinaryIO) -> None: ...

    @property
    def swept(self) -> dict[str, float]:
        """The arguments that a command may list several values of."""
        return {name: self.arguments[name] for name in _LETTERS if name in self.arguments}

    def command(self, seed: int) -> str:
        words = ["satl0", "generate", self.family]
        for name, value in sorted(self.arguments.items()):
            flag = "--" + name.replace("_", "-")
            words += [flag] * value if isinstance(value, bool) else [flag, str(value)]
        return " ".join([*words, "--seed", str(seed)])


class FormulaRecipe(Recipe):
    """`make(rng, **arguments)` is a Formula. The argument `as_cnf` is applied to its result."""

    suffix = ".cnf"

    def write(self, seed: int, file: BinaryIO) -> None:
        rng = default_rng(seed)
        arguments = dict(self.arguments)
        as_cnf = arguments.pop("as_cnf", False)
        formula = self.make(rng, **arguments)
        if as_cnf:
            clauses = [rng.permutation(clause) for clause in to_cnf(formula).clauses]
            order = rng.permutation(len(clauses))
            formula = Formula([clauses[i] for i in order], variables=formula.variables)
        write_dimacs(formula, file, [self.command(seed)])


class PuzzleRecipe(Recipe):
    """`make(rng, **arguments)` is a DlxText."""

    suffix = ".dlx"

    def puzzle(self, seed: int) -> DlxText:
        return self.make(default_rng(seed), **self.arguments)

    def write(self, seed: int, file: BinaryIO) -> None:
        puzzle = self.puzzle(seed)
        replace(puzzle, comments=[self.command(seed), *puzzle.comments]).write(file)


class FixedPuzzleRecipe(PuzzleRecipe):
    """`make(**arguments)` is a DlxText. Any seed but 0 shuffles its options."""

    def puzzle(self, seed: int) -> DlxText:
        puzzle = self.make(**self.arguments)
        return shuffled(puzzle, default_rng(seed)) if seed else puzzle


def write_one(recipe: Recipe, seed: int, out: str) -> None:
    with file_or_stdout(out) as file:
        recipe.write(seed, file)


def write_folder(recipes: Sequence[Recipe], seeds: range, folder: Path) -> None:
    """A file for each recipe and seed, and a manifest of what is known about them.

    If there are several recipes, each gets a subfolder such as n50-r3.5, which makes it a family
    in a benchmark. The swept arguments become columns of the manifest, for `report --against`.
    """
    make_folder(folder)
    entries = {}
    try:
        for recipe in recipes:
            # Named by every value, unrounded, so that a later sweep can't reuse it for others.
            below = Path(_tag(recipe, "").removesuffix(".0") if len(recipes) > 1 else "")
            make_folder(folder / below)
            # The digest keeps files apart that differ in other flags.
            digest = hashlib.sha256(recipe.command(0).encode()).hexdigest()[:4]
            for seed in seeds:
                path = (
                    below / f"{recipe.family}-{_tag(recipe, 'g')}-{digest}-s{seed}{recipe.suffix}"
                )
                write_one(recipe, seed, str(folder / path))
                entries[path.as_posix()] = manifest.Entry(
                    expected=_EXPECTED[recipe.satisfiable],
                    columns=dict(sorted(recipe.swept.items())),
                )
    finally:  # a later value may be refused, and the files of the earlier ones stay
        if entries:
            manifest.update(folder, entries)


def _tag(recipe: Recipe, float_style: str) -> str:
    """Such as n50-r3.5."""
    return "-".join(
        _LETTERS[name] + format(value, float_style if isinstance(value, float) else "")
        for name, value in recipe.swept.items()
    )
