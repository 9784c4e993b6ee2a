"""The paper's pipeline on one instance: a curriculum around a witness, a student, its model."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.random import Generator

from satl0.base.status import Status
from satl0.base.wording import counted
from satl0.curriculum.build import curriculum_around
from satl0.curriculum.marks import Mark, mark
from satl0.curriculum.tree import Curriculum
from satl0.proof.finding import Finding
from satl0.reduction.system import System, system_by
from satl0.runtime.cores import in_threads
from satl0.runtime.deadline import NEVER, Deadline
from satl0.solving.answer import Answer, Detail
from satl0.solving.by_l1 import by_l1
from satl0.solving.control import root_problem
from satl0.solving.options import Options
from satl0.solving.request import Request
from satl0.solving.searching import checked_witness
from satl0.solving.taught import Level, RootProblem
from satl0.student.train import train
from satl0.student.tree import TreeStudent

_MOST_DENSE_COLUMNS = 2000  # of A; beyond them Curriculum III is too wide for a dense solver
# Curricula that are tried at full width. Where many variables occur only once, one in ten fails.
_DRAWS_WITH_A_KERNEL = 3
_FEWEST_TO_HALVE = 4  # columns in a block; with fewer than two left, a block has no decoy
# A statistical factoriser needs a few dozen samples for each of a node's columns.
_STATISTICAL_SAMPLES, _STATISTICAL_BLOCKS, _STATISTICAL_COLUMNS = 400, 2, 8


def build_curriculum(
    system: System,
    witness: Iterable[int] | Answer,
    kind: str = "III",
    *,
    fill: str | None = None,
    depth: int | None = None,
    samples: int | None = None,
    seed: int | Generator = 0,
    columns: int | None = None,
) -> Curriculum:
    """A curriculum around a model of the system's formula, given as literals or as an Answer.

    The student's answers credit the witness to that Answer's finder, or else to "file".
    """
    true_variables, source = checked_witness(system.formula, witness)
    tree = curriculum_around(
        system.A,
        system.encode(true_variables),
        kind,
        fill=fill,
        depth=depth,
        columns=columns,
        samples=samples,
        seed=seed,
        roles=system.roles(),
    )
    return replace(tree, witness_from=source)


def teach(request: Request, witness: Answer) -> Answer:
    """The checked model of a new student, or UNKNOWN with the reason.

    A draw fails where two sets of columns fit one sample, so after a failure the teacher may draw
    again: first as wide as before, which keeps the kernel, and then with fewer columns.
    """
    options, rng = request.options, request.task.rng()
    with request.stopwatch.timing("solve"):
        system = system_by(request.formula, request.deadline)
        story = [system.describe()]
        curriculum = draw_curriculum(system, witness, options, rng, deadline=request.deadline)
        for draws in count(1):
            student = _train(request, curriculum, rng)
            finding, problem, marks = _examine(request, system, curriculum, student)
            levels = _levels(marks)
            story += _describe(curriculum, levels)
            solved = finding.status == Status.SAT
            story.append(problem.describe())
            columns = curriculum.root.X.shape[1] // (curriculum.root.blocks or 1)
            if solved or columns < _FEWEST_TO_HALVE or not _may_draw_again(options, problem):
                break
            same_width = problem.kernel > 0 and draws < _DRAWS_WITH_A_KERNEL
            how = "" if same_width else ", with half the columns"
            story.append(f"the student failed; the teacher draws again{how}")
            columns = columns if same_width else columns // 2
            curriculum = draw_curriculum(system, witness, options, rng, columns, request.deadline)
    answer = replace(
        request.checked(finding, witness.found_by),
        levels=levels,
        student=student,
        story=tuple(map(Detail, story)),
        nodes=marks,
        root_problem=problem,
    )
    if answer.status == Status.SAT:
        return answer
    recovered, nodes = (sum(getattr(row, key) for row in levels) for key in ("recovered", "nodes"))
    return replace(
        answer,
        reason=f"the student failed, with {recovered} of {nodes} nodes learnt: {answer.reason}",
    )


def draw_curriculum(
    system: System,
    witness: Answer,
    options: Options,
    rng: Generator,
    columns: int | None = None,
    deadline: Deadline = NEVER,
) -> Curriculum:
    """The curriculum that the options ask for, sized for their factoriser and solver."""
    statistical = options.factor not in (None, "group")
    too_dense = options.l1 in ("omp", "gradient") and system.A.shape[1] > _MOST_DENSE_COLUMNS
    few_columns = (statistical or too_dense) and not options.fill
    kind = options.curriculum or ("II" if few_columns else "III")
    blocks, samples, columns = None, options.samples, columns or options.columns
    if statistical:  # these need many samples for each column, so III gets few columns
        samples = samples or _STATISTICAL_SAMPLES
        blocks, columns = (
            (_STATISTICAL_BLOCKS, columns or _STATISTICAL_COLUMNS)
            if kind == "III"
            else (None, columns)
        )
    tree = curriculum_around(
        system.A,
        system.encode(np.array(witness.true_variables, int)),
        kind,
        fill=options.fill,
        depth=options.depth,
        blocks=blocks,
        columns=columns,
        samples=samples,
        seed=rng,
        deadline=deadline,
        roles=system.roles(),
    )
    return replace(tree, witness_from=witness.found_by)


def _train(request: Request, curriculum: Curriculum, rng: Generator) -> TreeStudent:
    lessons, done = curriculum.lessons(), count(1)
    request.progress("training the student", 0, lessons.size)
    return train(
        lessons,
        l1=request.options.l1 or "batch",
        factor=request.options.factor,
        seed=rng,
        deadline=request.deadline,
        jobs=request.task.cores,
        on_lesson=lambda: request.progress("training the student", next(done), lessons.size),
    )


def _examine(
    request: Request, system: System, curriculum: Curriculum, student: TreeStudent
) -> tuple[Finding, RootProblem, tuple[Mark, ...]]:
    """The student's attempt at the instance, the problem that it faced, and its marks."""
    l1, deadline = request.options.l1 or "batch", request.deadline
    parts: list[Callable[[], Any]] = [
        lambda: by_l1(system, student.X, "curriculum", l1, deadline),
        lambda: root_problem(system, student.X, deadline),
        lambda: mark(curriculum, student),
    ]
    jobs = request.task.cores if l1 == "batch" else 1  # a plug-in may not bear threads
    finding, problem, marks = in_threads(lambda part: part(), parts, jobs)
    if finding.status != Status.SAT:  # the teacher's columns then say what the problem was
        problem = root_problem(system, curriculum.root.X, deadline)
    return finding, problem, marks


def _may_draw_again(options: Options, problem: RootProblem) -> bool:
    """Not if the user chose the sizes, or if a narrower curriculum would flatter the solver.

    With fewer columns the root's problem loses its kernel, and any solver finds the model. Least
    squares, or a plug-in that is no better, would then seem to do what only l1 can.
    """
    if options.samples or options.columns or options.l1 == "lstsq":
        return False
    return not (callable(options.l1) and problem.kernel)


def _levels(marks: tuple[Mark, ...]) -> tuple[Level, ...]:
    """The marks summed up by depth, from the leaves up."""
    levels = []
    for depth in sorted({node.depth for node in marks}, reverse=True):
        nodes = [node for node in marks if node.depth == depth]
        level = Level(
            depth,
            nodes=len(nodes),
            samples=sum(node.samples for node in nodes),
            validated=sum(node.validated for node in nodes),
            recovered=sum(node.recovered for node in nodes),
            solved_by=nodes[0].solved_by,
        )
        levels.append(level)
    return tuple(levels)


def _describe(curriculum: Curriculum, levels: tuple[Level, ...]) -> list[str]:
    fill = f" ({curriculum.fill})" if curriculum.fill else ""
    columns = counted(curriculum.root.X.shape[1], "columns")
    return [
        f"curriculum {curriculum.kind}{fill}: depth {curriculum.depth}, {columns} a node",
        *(
            f"level {level.depth}: {level.validated}/{level.samples} samples validated, "
            f"X recovered at {level.recovered}/{level.nodes} nodes, solved by {level.solved_by}"
            for level in levels
        ),
    ]
