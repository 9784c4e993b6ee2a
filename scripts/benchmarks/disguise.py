"""Formulas with their variables renamed and negated, and their clauses shuffled."""

from pathlib import Path

import numpy as np

import satl0
from satl0.formats import manifest
from satl0.formats.collection import collect
from satl0.formats.write import write_dimacs
from satl0.formula.blocks import Kind
from satl0.formula.rows import Rows


def disguised(formula: satl0.Formula, rng: np.random.Generator) -> satl0.Formula:
    n = formula.variables
    names = np.append(0, (rng.permutation(n) + 1) * rng.choice([-1, 1], n))
    (clauses,) = formula.only(Kind.CLAUSE)
    new_place = rng.permutation(len(clauses))
    order = np.argsort(new_place[clauses.row_of_literal] + rng.random(len(clauses.literals)))
    literals = (np.sign(clauses.literals) * names[np.abs(clauses.literals)])[order]
    rows = Rows.from_widths(literals, clauses.widths[np.argsort(new_place)])
    return satl0.Formula(rows, variables=n)


def write_disguised(folders: list[Path], out: Path) -> None:
    """Copy the folders' CNF files in disguise, with a manifest of their known statuses."""
    rng, known = np.random.default_rng(0), {}
    for instance in collect(folders):
        name = f"{instance.path.name.split('.cnf')[0]}.cnf"
        with open(out / name, "wb") as file:
            write_dimacs(disguised(satl0.read(instance.path, instance.mode), rng), file)
        known[name] = manifest.Entry(expected=instance.expected)
    manifest.update(out, known)
