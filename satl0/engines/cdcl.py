"""Conflict-driven clause learning, by PySAT's CaDiCaL and Kissat.

Neither can be interrupted, so each searches in a child process, as far as the race has cores for
them. A single core goes to Kissat on a random formula, and otherwise to CaDiCaL. Kissat writes no
DRAT here, so where DRAT is wanted CaDiCaL comes first, and only its child can refute.

Only CaDiCaL can be given a few conflicts at a time. That is how it first tries a small formula in
this process, which saves an easy one the start of a child. It also goes on in that way where no
child can be started, but it may then overrun a time limit, and there is no DRAT.
"""

from contextlib import ExitStack, closing
from typing import cast

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import ChildFailed, NoChild
from satl0.base.status import Status, Stop
from satl0.cdcl.adapter import CADICAL, KISSAT, CdclSolver
from satl0.formula.formula import Formula
from satl0.formula.rows import Rows
from satl0.proof.finding import Drat, Finding, Lister, found_model, gave_up, refuted
from satl0.runtime.loading import load, loading
from satl0.runtime.turns import SLICE, Turns, Waiting, limited
from satl0.schedule import policy
from satl0.schedule.task import Search, Task

_TITLES = {CADICAL: "CaDiCaL", KISSAT: "Kissat"}
_GOING_ON_HERE = "the CDCL process {}; CaDiCaL goes on in this one, and may overrun a time limit"
_CONFLICTS_IN_A_SLICE = 500
_SLICES_IN_A_STEP = 4  # between two reports of the child in a repeatable race
_SECONDS_TO_START_A_CHILD = 0.05
_SECONDS_FOR_A_LITERAL = 4e-7  # in a slice
_ENCODED_LITERALS = 40  # at the least, for each literal of an at-most row that has to count


def cdcl(task: Task) -> Search:
    source = task.as_read if task.wants_drat else task  # DRAT can't cite the lemmas
    if not source.formula.is_cnf:
        encoded = source.formula.size + _ENCODED_LITERALS * task.features.counted_literals
        yield SLICE + policy.LOOK * encoded
    cnf = source.cnf
    if not cnf.clauses.widths.all():  # loading refutes it, and CaDiCaL then writes no proof
        return refuted(Drat(lambda: iter([b"0\n"])))
    try:
        if finding := (yield from _short_try(cnf, task)):
            return finding
        if task.repeatable:
            return (yield from _giving_up_on_a_crash(_in_step(cnf, task)))
        return (yield from _in_children(cnf, task))
    except NoChild as refusal:
        task.warn(_GOING_ON_HERE.format(refusal))
    return (yield from _in_this_process(cnf, task))


def _short_try(cnf: Formula, task: Task) -> Turns[Finding | None]:
    """Search in this process for as long as a child would take to start. None if that fails.

    No proof is written here, so if DRAT is wanted, only a model counts.
    """
    if _seconds_for_a_slice(cnf) > _SECONDS_TO_START_A_CHILD:
        return None
    if task.features.looks_random:  # let the walk go first, since it is likelier to answer
        yield policy.LOOK * cnf.size
    seconds = _SECONDS_TO_START_A_CHILD - _seconds_for_a_slice(cnf)  # after the first slice
    finding = yield from limited(_in_this_process(cnf, task), seconds)
    if finding and finding.status == Status.UNSAT and task.wants_drat:
        yield policy.START  # time for another engine's certificate, which is shorter
        return None
    return finding


def _in_this_process(cnf: Formula, task: Task) -> Search:
    with CdclSolver(CADICAL) as solver:
        solver.add_clauses(task.deadline.watching(cnf.dense.clauses))
        while (is_satisfiable := solver.solve(conflicts=_CONFLICTS_IN_A_SLICE)) is None:
            yield _seconds_for_a_slice(cnf)
        if is_satisfiable:
            return _model(CADICAL, solver.true_variables(), cnf, task)
    return _by(CADICAL, refuted(None))


def _seconds_for_a_slice(cnf: Formula) -> float:
    return SLICE + _SECONDS_FOR_A_LITERAL * cnf.size


def _in_step(cnf: Formula, task: Task) -> Search:
    """The search for a repeatable race, in which the machine's speed must not decide the winner.

    CaDiCaL runs ahead in a child, and reports after each fixed number of conflicts. Each report is
    passed on as a turn, whose length is reckoned from those conflicts.
    """
    with loading():
        from satl0.cdcl import worker
        from satl0.runtime.child import Child

    conflicts = _SLICES_IN_A_STEP * _CONFLICTS_IN_A_SLICE
    with Child(worker.search_in_steps, CADICAL, cnf.dense.clauses.packed(), conflicts) as child:
        ended, true = yield from child.next_result()
        while not ended:
            yield _SLICES_IN_A_STEP * _seconds_for_a_slice(cnf)
            ended, true = yield from child.next_result()
    return _by(CADICAL, refuted(None)) if true is None else _model(CADICAL, true, cnf, task)


def _in_children(cnf: Formula, task: Task) -> Search:
    """A solver on each core that the race allows. That number can rise and fall."""
    is_kissat_first = task.features.looks_random and not task.wants_drat
    solvers = [KISSAT, CADICAL] if is_kissat_first else [CADICAL, KISSAT]
    searches: dict[str, Search] = {}
    with ExitStack() as stack:
        while True:
            for name in solvers[task.free_cores :]:
                if name in searches:
                    searches.pop(name).close()
            calls: Waiting = ()
            for name in solvers[: task.free_cores]:
                if name not in searches:
                    search = _giving_up_on_a_crash(_in_a_child(name, cnf, task))
                    searches[name] = stack.enter_context(closing(search))
                try:
                    calls += cast(Waiting, next(searches[name]))
                except StopIteration as end:
                    del searches[name]
                    solvers.remove(name)
                    if end.value.status != Status.UNKNOWN or not searches:
                        return end.value
                    if end.value.stopped != Stop.GAVE_UP:
                        task.warn(f"{end.value.reason}; the other solver goes on")
            yield calls


def _in_a_child(name: str, cnf: Formula, task: Task) -> Search:
    with loading():
        from satl0.cdcl import worker
        from satl0.runtime.child import Child

    with ExitStack() as stack:
        pipe = None
        if task.wants_drat and name == CADICAL:
            pipe = stack.enter_context(load("satl0.cdcl.drat:ProofPipe")(cnf.used))
        shared = (pipe.descriptor,) if pipe else ()
        arguments = name, cnf.dense.clauses.packed(), *shared
        with Child(worker.search, *arguments, shared=shared) as child:
            true = yield from child.next_result()
    if true is not None:
        return _model(name, true, cnf, task)
    if task.wants_drat and not pipe:
        return gave_up("Kissat writes no DRAT")
    return _by(name, refuted(Drat(pipe.text) if pipe else None))


def _giving_up_on_a_crash(search: Search) -> Search:
    """The search gives up if its child dies. A child that can't start is left to `cdcl`."""
    try:
        return (yield from search)
    except NoChild:
        raise
    except ChildFailed as failure:
        return _failed(failure)


def each_model(task: Task, distinct_on: Array) -> Lister:
    """All models that differ on these variables, each of which is in use, from one solver."""
    from satl0.cdcl.all_models import each_batch
    from satl0.runtime.child import Child

    cnf, used = task.cnf, task.formula.used
    # A bound that can't be passed leaves no clause, but its variables still tell models apart.
    cnf = cnf.with_clauses([v, -v] for v in used[~np.isin(used, cnf.used)].tolist())
    places = np.searchsorted(cnf.used, distinct_on).tolist()
    arguments = cnf.dense.clauses.packed(), places, len(used), len(cnf.used)
    try:
        with Child(each_batch, *arguments) as child:
            while batch := (yield from child.next_result()):
                yield _true_variables(batch, used)
    except NoChild as refusal:
        task.warn(_GOING_ON_HERE.format(refusal))
        yield from (_true_variables(batch, used) for batch in each_batch(*arguments) if batch)
    except ChildFailed as failure:
        return _failed(failure)
    return refuted(None)


def _true_variables(batch: tuple[int, bytes], used: Array) -> Rows:
    models, literals = batch
    is_true = np.frombuffer(literals, np.int32).reshape(models, len(used)) > 0
    return Rows.from_widths(used[is_true.nonzero()[1]], is_true.sum(axis=1))


def _model(name: str, dense_true: list[int], cnf: Formula, task: Task) -> Finding:
    true = cnf.used[np.array(dense_true, int) - 1]
    return _by(name, found_model(true[true <= task.formula.variables]))


def _by(name: str, finding: Finding) -> Finding:
    return finding._replace(seen=(f"the CDCL solver that answered is {_TITLES[name]}",))


def _failed(failure: ChildFailed) -> Finding:
    return gave_up(f"the CDCL process {failure}", failure.stopped)
