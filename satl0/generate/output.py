"""Write generated instances, each with the command that makes it again."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from numpy.random import default_rng

from satl0.base.files import file_or_stdout, make_folder
from satl0.formats import manifest
from satl0.formats.write import write_dimacs
from satl0.formula.formula import Formula
from satl0.reduction.cnf import to_cnf


@dataclass(frozen=True)
class Recipe:
    """`make(rng, **arguments)` is the formula; the arguments are also the command's flags."""

    family: str
    make: Callable[..., Formula]
    arguments: dict[str, Any]
    satisfiable: bool
    as_cnf: bool = False

    def write(self, seed: int, file: BinaryIO) -> None:
        rng = default_rng(seed)
        formula = self.make(rng, **self.arguments)
        if self.as_cnf:
            clauses = [rng.permutation(clause) for clause in to_cnf(formula).clauses]
            order = rng.permutation(len(clauses))
            formula = Formula([clauses[i] for i in order], variables=formula.variables)
        write_dimacs(formula, file, [self.command(seed)])

    def command(self, seed: int) -> str:
        words = ["satl0", "generate", self.family]
        for name, value in sorted((self.arguments | {"as_cnf": self.as_cnf}).items()):
            flag = "--" + name.replace("_", "-")
            words += [flag] * value if isinstance(value, bool) else [flag, str(value)]
        return " ".join([*words, "--seed", str(seed)])


def write_one(recipe: Recipe, seed: int, out: str) -> None:
    with file_or_stdout(out) as file:
        recipe.write(seed, file)


def write_folder(recipes: Sequence[Recipe], seeds: range, folder: Path) -> None:
    """A file for each recipe and seed, and a manifest of what is known about them.

    Of several recipes each gets a subfolder, and so is a family in a benchmark.
    """
    make_folder(folder)
    entries = {}
    try:
        for recipe in recipes:
            variables, ratio = recipe.arguments["variables"], recipe.arguments["ratio"]
            # Both values, in full, so that a later sweep into this folder mixes no families.
            below = Path(f"n{variables}-r{ratio}".removesuffix(".0") if len(recipes) > 1 else "")
            make_folder(folder / below)
            # The digest keeps files apart that differ in other flags.
            digest = hashlib.sha256(recipe.command(0).encode()).hexdigest()[:4]
            for seed in seeds:
                path = below / f"{recipe.family}-n{variables}-r{ratio:g}-{digest}-s{seed}.cnf"
                write_one(recipe, seed, str(folder / path))
                entries[path.as_posix()] = manifest.Entry(
                    expected="SAT" if recipe.satisfiable else None,
                    columns={"ratio": ratio, "variables": variables},
                )
    finally:  # a later value may be refused, and the files of the earlier ones stay
        if entries:
            manifest.update(folder, entries)
