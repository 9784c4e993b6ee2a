"""What happened in a solve, in words for someone who has not read the paper.

Each line is short enough to stay under 100 characters behind its `c`.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from satl0.base.status import Status, Stop
from satl0.base.wording import counted
from satl0.engines.table import ENGINES
from satl0.solving.answer import Answer

if TYPE_CHECKING:
    from satl0.solving.taught import RootProblem

_CUT_SHORT = {
    Stop.TIME_LIMIT: "ran out of time",
    Stop.MEMORY_LIMIT: "ran out of memory",
    Stop.INTERRUPT: "was interrupted",
    Stop.SIZE_LIMIT: "was left out",
}
_LEAST_SQUARES = {
    True: "least squares would do too",
    False: "least squares fails on it",
    None: "least squares was not tried",
}


def how_it_was_found(answer: Answer) -> Iterator[str]:
    finder = str(answer.found_by)
    if finder == "curriculum":
        yield from _taught_student(answer)
    elif finder == "student" and answer.witness_from:
        yield "A stored student solved it with what it was once taught, and did no search."
        yield f"Its teacher had been handed a model by {_source(answer.witness_from)}."
    elif finder == "student":
        yield "A stored student solved it with what it had learnt from similar formulas."
    elif finder == "l1":
        yield "The formula was written as linear equations and solved with no learnt knowledge."
    else:
        yield from _engine(finder, answer.status)
    if answer.root_problem and finder in ("curriculum", "student"):
        yield _last_problem(answer.root_problem)


def checkers(checked_by: Iterable[str]) -> str:
    return ", ".join(checked_by) or "nobody (unconfirmed)"


def what_the_check_means(answer: Answer) -> str:
    if answer.status == Status.SAT:
        return (
            "PySAT, which is independent of satl0, confirmed that the model meets every constraint."
        )
    if "certificate" in answer.checked_by:
        return "A separate checker redid each step of the refutation in exact arithmetic."
    if answer.checked_by:
        return "A second solver, from PySAT, also found that there is no model."
    return "No second solver has confirmed this, so it rests on the finder alone."


def about_the_teaching(answer: Answer) -> Iterator[str]:
    """For a run that teaches only because that is the default."""
    if answer.status != Status.SAT or answer.found_by == "student":
        return
    if answer.found_by != "curriculum":
        fate = _CUT_SHORT.get(answer.stopped, "failed") if answer.stopped else "failed"
        yield f"Only the teaching of a student {fate}; the model from {answer.found_by} stands."
    if answer.stopped != Stop.SIZE_LIMIT:
        yield "If you only want the answer, --fast skips the teaching."


def time_taken(answer: Answer) -> str:
    seconds = answer.seconds
    line = f"time: {duration(seconds['total'])}"
    if answer.found_by == "curriculum":
        line += f", of which {duration(seconds['solve'])} went on teaching"
    return line


def duration(seconds: float) -> str:
    return f"{seconds:.3f} s" if seconds < 1 else f"{seconds:.1f} s"


def _engine(name: str, status: Status) -> Iterator[str]:
    if name not in ENGINES:
        return
    engine = ENGINES[name]
    if sentence := engine.how_it_solves if status == Status.SAT else engine.how_it_refutes:
        yield sentence


def _taught_student(answer: Answer) -> Iterator[str]:
    source = str(answer.witness_from)
    yield f"The first model came from {_source(source)}."
    yield from _engine(source, Status.SAT)
    problems = counted(sum(level.samples for level in answer.levels), "practice problems")
    yield f"A teacher was handed that model and built {problems} around it."
    yield "A student learnt from them and then solved the formula. This shows learning, not search."


def _source(witness_from: str) -> str:
    if witness_from in ENGINES:
        return f"the {witness_from} engine"
    return "the --witness file" if witness_from == "file" else witness_from


def _last_problem(problem: "RootProblem") -> str:
    size = f"{counted(problem.rows, 'equations')} in {counted(problem.columns, 'unknowns')}"
    return f"Its last problem had {size}; {_LEAST_SQUARES[problem.least_squares_solves]}."
