"""Solve with knowledge that is already there: stored students, or none at all for plain l1."""

from satl0.answer import Answer, Status
from satl0.engines.l1 import by_l1
from satl0.errors import InputError
from satl0.reduction.system import to_system
from satl0.run import Run
from satl0.student.student import Student
from satl0.teaching import describe_system


def recall(run: Run) -> Answer:
    """A checked model, or UNKNOWN: knowledge is only a guess, and never refutes."""
    l1 = run.options.l1 or "batch"
    students = [s if isinstance(s, Student) else Student.load(s) for s in run.options.students]
    with run.timing("solve"):
        system = to_system(run.source if students else run.formula)
    run.story.append(describe_system(system))
    if not students:
        with run.timing("solve"):
            finding = by_l1(system, None, "l1", l1, run.deadline)
        return run.checked(finding)

    fitting = [student for student in students if student.X.shape[0] == system.A.shape[1]]
    if not fitting:
        raise InputError(
            f"the student was taught on a system of another size ({students[0].X.shape[0]} "
            f"columns, not {system.A.shape[1]}); teach one on this instance"
        )
    for student in fitting:
        with run.timing("solve"):
            finding = by_l1(system, student.X, "student", l1, run.deadline)
        answer = run.checked(finding, student.witness_from)
        if answer.status == Status.SAT:
            break
    return answer
