"""Write generated instances, each with the command that makes it again."""

import hashlib
from collections.abc import Callable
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


def write_folder(recipe: Recipe, seeds: range, folder: Path) -> None:
    """One file for each seed, and a manifest of what is known about them."""
    make_folder(folder)
    entries = {}
    for seed in seeds:
        size = f"n{recipe.arguments['variables']}-r{recipe.arguments['ratio']:g}"
        # The digest keeps files apart that differ in other flags.
        digest = hashlib.sha256(recipe.command(0).encode()).hexdigest()[:4]
        name = f"{recipe.family}-{size}-{digest}-s{seed}.cnf"
        write_one(recipe, seed, str(folder / name))
        entries[name] = manifest.Entry(expected="SAT" if recipe.satisfiable else None)
    manifest.update(folder, entries)
