"""The main job: how reliably the student learns, what it costs, and what it adds to plain l1."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from script_support import corpus, satl0_process, table

# isort: split
import numpy as np

import satl0
from satl0.bench.measure import Measured
from satl0.formats.write import write_dimacs

SEEDS, REPEATS = range(5), 5
TREES = {
    "III, assignments": {"curriculum": "III", "fill": "assignments"},
    "III, signs": {"curriculum": "III", "fill": "signs"},
    "II": {"curriculum": "II"},
}


def reliability() -> Iterator[tuple[object, ...]]:
    rows = [r for r in corpus() if r.family.startswith("uf") or r.family == "exactly-one"]
    formulas = [satl0.read(row.path, row.mode) for row in rows]
    solved = [(formula, satl0.solve(formula, fast=True).model) for formula in formulas]
    for name, tree in TREES.items():
        answers = [
            satl0.solve(formula, witness=model, seed=seed, **tree)
            for formula, model in solved
            for seed in SEEDS
        ]
        levels = [level for answer in answers for level in answer.levels]
        yield (
            name,
            f"{sum(answer.found_by == 'curriculum' for answer in answers)}/{len(answers)}",
            sum(any("draws again" in line for line in answer.story) for answer in answers),
            f"{sum(level.recovered for level in levels)}/{sum(level.nodes for level in levels)}",
        )


def timed_sets(folder: Path) -> dict[str, list[Path]]:
    sets = {"uf250": [row.path for row in corpus() if row.family == "uf250"]}
    for variables in (750, 2500):
        sets[f"planted, {variables} variables"] = [planted(variables, folder)] * REPEATS
    return sets


def taught(path: Path, *flags: str) -> Measured:
    """A whole process, which finds its own witness."""
    run = satl0_process("solve", path, "--json", *flags)
    assert json.loads(run.output)["found_by"] == "curriculum"
    return run


def summary(runs: list[Measured]) -> str:
    seconds, megabytes = [run.seconds for run in runs], max(run.megabytes for run in runs)
    worst = f" (worst {max(seconds):.2f})" if len(runs) > 1 else ""
    return f"{median(seconds):.2f} s{worst}, {megabytes:.0f} MB"


def cost(folder: Path) -> Iterator[tuple[object, ...]]:
    trees = [[f"--{name}={value}" for name, value in tree.items()] for tree in TREES.values()]
    for label, files in timed_sets(folder).items():
        yield label, *(summary([taught(file, *tree) for file in files]) for tree in trees)


def planted(variables: int, folder: Path) -> Path:
    rng = np.random.default_rng(variables)
    model = np.arange(1, variables + 1) * rng.choice([-1, 1], variables)
    clauses = np.array([rng.choice(model, 3, replace=False) for _ in range(variables * 426 // 100)])
    clauses[:, 1:] *= rng.choice([-1, 1], (len(clauses), 2))
    with open(folder / f"{variables}.cnf", "wb") as file:
        write_dimacs(satl0.Formula(clauses), file)
    return Path(file.name)


def control(folder: Path) -> Iterator[tuple[object, ...]]:
    formulas = [satl0.read(row.path) for row in corpus() if row.family == "uf250"]
    plain = [satl0.solve(formula, method="l1") for formula in formulas]
    stored = []
    for formula in formulas:
        satl0.solve(formula, method="curriculum").student.save(folder / "student.npz")
        stored.append(satl0.solve(formula, method="student", student=folder / "student.npz"))
    for name, answers in {"`--method l1`": plain, "`--method student`": stored}.items():
        solved = sum(answer.model is not None for answer in answers)
        yield name, f"{solved}/{len(answers)}", median(a.seconds["solve"] for a in answers)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        table(["Instance", *TREES], cost(folder))
        table(["uf250", "Solved", "Median solve seconds"], control(folder))
        table(["Curriculum", "Student's model", "Second draws", "X recovered"], reliability())


if __name__ == "__main__":
    main()
