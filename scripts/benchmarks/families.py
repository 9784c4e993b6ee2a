"""Learn fresh families, and solve unseen members beside the untrained tool and the peers."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

import satl0
from scripts.benchmarks.support import (
    bench,
    generate,
    satl0_process,
    solver_cells,
    table,
    timed,
)

FAMILY = "--family-seed 1000 -n 1200 --blocks 40"
KINDS = {
    "1-in-3": ("family-1in3", "--ratio 1.5", "--ratio 0.8"),
    "3SAT": ("family-3sat", "--ratio 10", "--ratio 5 --q 0.4"),
}
CASES = [("1-in-3", 16), ("3SAT", 16), ("1-in-3", 40)]  # the kind, and the patterns of a block
SOLVERS = ["satl0-student", "satl0-fast", "kissat404"]
NEW = (0, 0.2, 0.4)  # the share of the blocks whose pattern no easy member has
MEMBERS, UNSEEN = 500, 20


def alone(folder: Path, student: satl0.Student) -> str:
    answers = [
        satl0.solve(satl0.read(f), student=student, method="student") for f in folder.glob("*.cnf")
    ]
    milliseconds = 1000 * median(answer.seconds["solve"] for answer in answers)
    return f"{sum(answer.model is not None for answer in answers)} ({milliseconds:.0f} ms)"


def learning(folder: Path) -> Iterator[list[object]]:
    for number, (kind, patterns) in enumerate(CASES):
        name, easy, hard = KINDS[kind]
        family = f"{name} {FAMILY} --patterns {patterns}"
        here = folder / str(number)
        run = satl0_process(
            "learn", generate(here / "easy", f"{family} {easy}", MEMBERS, 0), "-o", here / "s"
        )
        student = satl0.Student.load(here / "s")
        unseen = [
            generate(here / f"new {new}", f"{family} {hard} --new {new}", UNSEEN, 10_000)
            for new in NEW
        ]
        learnt = f"{run.seconds:.1f} s, {run.megabytes:.0f} MB"
        yield [kind, patterns, learnt, *(alone(f, student) for f in unseen)]


def beside_the_peers(folder: Path) -> Iterator[list[object]]:
    """Whole processes, on two hard members of each of the first two families."""
    for number, (kind, _) in enumerate(CASES[:2]):
        here = folder / str(number)
        records = bench(
            sorted((here / "new 0").glob("*.cnf"))[:2], SOLVERS, "--student", here / "s"
        )
        yield [kind, *solver_cells(SOLVERS, records)]


def useless(folder: Path) -> Iterator[list[object]]:
    """Whole processes on easy members, with and without the student of another family."""
    for kind, easy, student in [("1-in-3", 0, 1), ("3SAT", 1, 0)]:
        files, flags = sorted((folder / str(easy) / "easy").glob("*.cnf"))[:10], ["solve", "--fast"]
        plain = [satl0_process(*flags, file).seconds for file in files]
        flags += ["--student", folder / str(student) / "s"]
        yield [kind, median(plain), median(satl0_process(*flags, file).seconds for file in files)]


def colouring() -> Iterator[list[object]]:
    """A family not designed for this: one graph's 3-colouring, as some of its edges change."""
    rng, vertices = np.random.default_rng(0), 200

    def edges(count: int) -> list[np.ndarray]:
        return [rng.choice(vertices, 2, replace=False) for _ in range(count)]

    def member(graph: list[np.ndarray]) -> satl0.Formula:
        clauses = [[-3 * u - c, -3 * v - c] for u, v in graph for c in (1, 2, 3)]
        one_colour = np.arange(1, 3 * vertices + 1).reshape(-1, 3)
        return satl0.Formula([*clauses, [1]], one_colour)

    for fixed, changing in [(380, 40), (440, 5)]:
        graph = edges(fixed)
        members = [member(graph + edges(changing)) for _ in range(220)]
        try:
            student, seconds = timed(satl0.learn, members[:200])
        except satl0.InputError as error:
            yield [fixed, changing, str(error)]
            continue
        solved = sum(
            satl0.solve(m, student=student, method="student").model is not None
            for m in members[200:]
        )
        yield [
            fixed,
            changing,
            f"{seconds:.0f} s; {'; '.join(student.describe())}; {solved}/20 unseen solved",
        ]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        heads = ["Family", "Patterns", "Learning"]
        table([*heads, *(f"{new:.0%} new" for new in NEW)], learning(Path(scratch)))
        table(["Family", *SOLVERS], beside_the_peers(Path(scratch)))
        table(["Family", "No student", "A useless student"], useless(Path(scratch)))
    table(["Fixed edges", "Changing edges", "Result"], colouring())
