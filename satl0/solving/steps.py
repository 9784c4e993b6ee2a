"""The steps of a solve: stored students, then a witness, then a new student."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from satl0.base.deadline import Deadline, require_seconds
from satl0.base.errors import InputError, OutOfTime, OutputError
from satl0.base.files import FilePath
from satl0.base.seeds import as_integer
from satl0.base.status import Stop
from satl0.checker.certificate import Certificate
from satl0.checker.evidence import found_model
from satl0.checker.model import model_error
from satl0.checker.verify import verify
from satl0.engines import walk
from satl0.engines.plan import choose_engines
from satl0.engines.race import race
from satl0.formula.formula import Formula, FormulaLike, as_formula
from satl0.formula.rows import as_literals
from satl0.solving.answer import Answer, PartlyWritten, Status, credited
from satl0.solving.listing import list_models
from satl0.solving.options import Options
from satl0.solving.proving import write_proof
from satl0.solving.run import Run

# Whatever needs SciPy is imported where it is used: many files are solved before it would load.
if TYPE_CHECKING:
    from satl0.factor.samples import Factoriser
    from satl0.sparse.l1 import L1Solver
    from satl0.student.student import Student

_MOST_VARIABLES_TO_TEACH = 35_000  # in 1-in-3 form; about ten seconds


def solve(
    formula: FormulaLike,
    *,
    time: float | None = None,
    seed: int | Generator = 0,
    method: str | None = None,
    fast: bool = False,
    no_cdcl: bool = False,
    student: "Student | FilePath | Sequence[Student | FilePath] | None" = None,
    assume: Iterable[int] = (),
    models: int | str | None = None,
    proof: FilePath | None = None,
    no_confirm: bool = False,
    curriculum: str | None = None,
    fill: str | None = None,
    depth: int | None = None,
    samples: int | None = None,
    factor: "str | Factoriser | None" = None,
    l1: "str | L1Solver | None" = None,
    witness: Iterable[int] | Answer | None = None,
    save_student: FilePath | None = None,
    proof_format: str | None = None,
) -> Answer:
    """Solve a Formula, a PySAT CNF or a list of clauses, within `time` seconds.

    The arguments are the flags of `satl0 solve`. By default the engines find a witness and a new
    student is taught around it; `fast=True` returns the witness itself. If a proof or a student
    can't be written, the error's `answer` holds the answer.
    """
    deadline = Deadline.after(require_seconds(time))
    alone = isinstance(student, str) or not isinstance(student, Sequence)
    students: Any = [student] if alone and student is not None else student or ()
    literals, witness_from = (None, "file") if witness is None else credited(witness)
    options = Options(
        seed=as_integer(seed),
        method=method,
        fast=fast,
        no_cdcl=no_cdcl,
        students=students,
        assume=as_literals(assume, "assume"),
        models=models,
        proof=proof,
        no_confirm=no_confirm,
        curriculum=curriculum,
        fill=fill,
        depth=depth,
        samples=samples,
        factor=factor,
        l1=l1,
        save_student=save_student,
        proof_format=proof_format,
        witness=literals,
        witness_from=witness_from,
    )
    return carry_out(Run(as_formula(formula), options, deadline))


def carry_out(run: Run) -> Answer:
    """Whatever goes wrong on the way, a model in hand is not lost."""
    run.options.require_writable()
    try:
        _steps(run)
        if run.options.models:
            list_models(run)
    except OutOfTime:
        return run.answer(Stop.TIME_LIMIT)
    except MemoryError:
        return run.answer(Stop.MEMORY_LIMIT)
    except OutputError as error:
        raise PartlyWritten(str(error), run.answer()) from None
    return run.answer()


def _steps(run: Run) -> None:
    options, method = run.options, run.options.only_method
    if method == "l1":
        run.best = _plain_l1(run)
        return
    if options.students:
        from satl0.solving.recalling import recall

        run.best = recall(run)
        if method or run.best.status == Status.SAT:
            return
        run.story.append(f"stored knowledge did not help: {run.best.reason}")

    teaching = method == "curriculum" or not (method or options.fast or options.models)
    too_large = (
        teaching and not method and _size_in_1in3(run.task.structured) > _MOST_VARIABLES_TO_TEACH
    )
    witness = find_witness(run, "witness" if teaching and not too_large else "solve")
    if witness.status != Status.SAT or method != "curriculum":
        run.best = witness
    if witness.status != Status.SAT or not teaching:
        return
    if too_large:
        reason = "too large to teach in about ten seconds; --method curriculum insists"
        run.amend(reason=reason, stopped=Stop.SIZE_LIMIT)
        return

    from satl0.solving.teaching import teach

    run.story.append(f"witness: from {witness.found_by}; the teacher needs a model first")
    taught = teach(run, witness)
    if taught.status == Status.SAT or method:
        run.best = taught
    else:
        run.amend(reason=taught.reason, stopped=taught.stopped, levels=taught.levels)
    if options.save_student and taught.student and taught.status == Status.SAT:
        taught.student.save(options.save_student)


def find_witness(run: Run, phase: str) -> Answer:
    """A checked answer from `--witness` or from the engines, timed under `phase`."""
    options = run.options
    if options.witness is not None:
        if problem := model_error(run.formula, options.witness):
            raise InputError(f"the witness is no model of this formula: {problem}")
        true = np.unique([v for v in options.witness if 0 < v <= run.formula.variables])
        return run.checked(found_model(options.witness_from, true.astype(int)))
    if not walk.IS_BUILT and options.method in (None, "curriculum"):
        run.story.append(walk.NOT_BUILT)
    run.progress("searching", 0, None)
    with run.timing(phase):
        engines = choose_engines(run.task, options.method, with_cdcl=not options.no_cdcl)
        finding = race(engines, run.task)
    if finding.status == Status.UNSAT and not isinstance(finding.evidence, Certificate):
        # In case the second opinion is cut short.
        unconfirmed = verify(run.formula, finding, run.deadline, confirm=False)
        run.best = Answer(**vars(unconfirmed))
    answer = run.checked(finding)
    if options.proof is None:
        return answer
    if answer.status != Status.UNSAT:
        run.story.append("proof: none written, since nothing was refuted")
        return answer
    run.best = answer  # safe, whatever becomes of the proof
    return replace(answer, proof=write_proof(run, finding, options.proof))


def _plain_l1(run: Run) -> Answer:
    from satl0.engines.l1 import by_l1
    from satl0.reduction.system import to_system

    with run.timing("solve"):
        system = to_system(run.formula)
        run.story.append(system.describe())
        finding = by_l1(system, None, "l1", run.options.l1 or "batch", run.deadline)
    return run.checked(finding)


def _size_in_1in3(formula: Formula) -> int:
    """About how many variables the reduction would make, without running it."""
    widths = formula.clauses.widths
    fresh = np.where(widths > 2, 5 * widths - 11, 3 - widths).sum()
    return int(len(formula.used) + fresh + np.abs(formula.exactly_one.widths - 3).sum())
