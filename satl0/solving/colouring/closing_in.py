"""Race the engines again and again, and check each new bound, until the two bounds meet.

A greedy colouring gives the first upper bound. Each race then ends with a better colouring, which
PySAT checks, or with a lower bound from `pieces`, whose certificate is checked against the graph.

CDCL can refute too, but gives no certificate, so its claim gets a second opinion. What follows
depends on the question:

- For a given number of colours, the claim is the answer, as in a solve.
- For the fewest colours, a confirmed claim becomes the lower bound. `pieces` then gets
  `_SECONDS_FOR_A_CERTIFICATE` for each step towards a certified bound that would replace it.
- For the fewest colours, a claim doesn't count if it is unconfirmed or a proof was asked for.

If the claim doesn't count, or a proof was asked for, `pieces` goes on alone until it has the
certificate, gives up or is stopped.
"""

import math
from collections.abc import Callable
from time import monotonic
from typing import Any

import numpy as np

from satl0.base.arrays import Array
from satl0.base.errors import OutOfTime
from satl0.base.status import REASONS, Status, Stop
from satl0.checker.colouring import colouring_error, precoloured_cnf
from satl0.checker.graph_bound import certified_colours
from satl0.checker.model import CHECKER
from satl0.checker.verify import verify
from satl0.engines.table import ENGINES
from satl0.formula.formula import Formula
from satl0.formula.graph import Graph
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding, Model
from satl0.runtime.deadline import Deadline
from satl0.schedule.race import race
from satl0.schedule.task import Task
from satl0.solving.colouring.bounds import Bounds, Lower, Upper
from satl0.solving.colouring.contenders import NAMES, Contenders

_SECONDS_BETWEEN_REPORTS = 0.05  # of the l1 value
_SECONDS_FOR_A_CERTIFICATE = 2.0  # of what CDCL has refuted, if nobody asked for one
_LOOKING_FOR_A_CERTIFICATE = (
    "CDCL found {} colours too few; the search for a certificate goes on until it is stopped"
)
_NO_CERTIFICATE = "CDCL found {} colours too few, but there is no certificate of that"


def close_in(
    graph: Graph,
    colours: int | None,
    *,
    seed: int,
    deadline: Deadline,
    cores: int,
    wants_certificate: bool,
    warn: Callable[[str], None],
    report: Callable[[Bounds], None],
) -> Bounds:
    """Decide whether so many `colours` will do, or else find the fewest. `report` gets all news."""
    for name in NAMES:
        if missing := ENGINES[name].missing:
            warn(missing)
    task = Task(Formula(), seed, deadline, warn=warn, cores=cores)
    search = _Search(graph, colours, task, wants_certificate, report)
    try:
        search.run()
    except OutOfTime:
        search.stop(REASONS[Stop.TIME_LIMIT], Stop.TIME_LIMIT)
    except MemoryError:
        search.stop(REASONS[Stop.MEMORY_LIMIT], Stop.MEMORY_LIMIT)
    return search.bounds


class _Search:
    def __init__(
        self,
        graph: Graph,
        colours: int | None,
        task: Task,
        wants_certificate: bool,
        report: Callable[[Bounds], None],
    ) -> None:
        self._graph, self._colours, self._task = graph, colours, task
        self._wants_certificate, self._report = wants_certificate, report
        self._contenders = Contenders(graph, self._note_the_lessons)
        self._reported = 0.0
        self.bounds = Bounds(Lower(min(graph.vertices, 1)))

    def run(self) -> None:
        self._report(self.bounds)
        self._take_colouring(self._contenders.greedy_colouring(), "greedy")
        while not (self.bounds.settles(self._colours) or self.bounds.stopped):
            self._ask()
            started = monotonic()
            finding = race(self._task, self._contenders.engines(*NAMES))
            if finding.status == Status.UNSAT and finding.evidence is None:
                return self._take_the_word_of_cdcl(finding, monotonic() - started)
            self._take(finding)

    def stop(self, reason: str | None, stopped: Stop | None) -> None:
        """Say why the question is still open, if it is."""
        if not (self.bounds.settles(self._colours) or self.bounds.stopped):
            self.bounds = self.bounds._replace(reason=reason, stopped=stopped)

    def _ask(self) -> None:
        contenders, upper = self._contenders, self.bounds.upper
        if self._colours is not None:
            contenders.least = contenders.most = self._colours
        elif upper is not None:
            contenders.least, contenders.most = self.bounds.lower.colours, upper.colours - 1

    def _take(self, finding: Finding) -> None:
        finder = str(finding.found_by)
        match finding.evidence:
            case Model(true):
                self._take_colouring(self._contenders.colouring_in(true), finder, finding.seen)
            case Certificate() as certificate:
                self._take_certificate(finding, certificate)
            case _:
                self.stop(finding.reason, finding.stopped)

    def _take_certificate(self, finding: Finding, certificate: Certificate) -> int:
        """The colours that it shows to be needed, or 0 if it is rejected."""
        needed = certified_colours(self._graph, certificate, self._task.deadline)
        if isinstance(needed, str):
            self._task.warn(reason := f"{finding.found_by}'s certificate was rejected: {needed}")
            self.stop(reason, Stop.FAILED_CHECK)
            return 0
        if needed >= self.bounds.lower.colours:
            lower = Lower(needed, finding.found_by, ("certificate",), certificate)
            self._change(lower=lower, seen=finding.seen)
        return needed

    def _take_colouring(self, colouring: Array, finder: str, seen: tuple[str, ...] = ()) -> None:
        used, colouring = np.unique(colouring, return_inverse=True)
        self._contenders.start = colouring
        if self._colours is not None and len(used) > self._colours:
            return
        if error := colouring_error(self._graph, colouring):
            self.stop(f"{finder}'s colouring was rejected: {error}", Stop.FAILED_CHECK)
        else:
            self._change(upper=Upper(len(used), colouring, finder, (CHECKER,)), seen=seen)

    def _take_the_word_of_cdcl(self, finding: Finding, seconds: float) -> None:
        """Check a refutation that has no certificate, and go on as the module's docstring says."""
        most = self._contenders.most
        formula = precoloured_cnf(self._graph, most, self._contenders.clique)
        verdict = verify(formula, finding, self._task.deadline, search_seconds=seconds)
        if verdict.status != Status.UNSAT:
            return self.stop(verdict.reason, verdict.stopped)
        certified, is_a_question = self.bounds.lower, self._colours is not None
        # A bound on the fewest colours must be checked, and must be the one that its proof shows.
        counts = is_a_question or (verdict.checked_by and not self._wants_certificate)
        if counts:
            lower = Lower(most + 1, verdict.found_by, verdict.checked_by)
            self._change(lower=lower, seen=finding.seen)
        if self._wants_certificate or not counts:
            self._task.warn(_LOOKING_FOR_A_CERTIFICATE.format(most))
            self._certify(certified.colours, math.inf)
        elif not is_a_question:
            self._certify(certified.colours, _SECONDS_FOR_A_CERTIFICATE)
        self.stop(_NO_CERTIFICATE.format(most), Stop.GAVE_UP)

    def _certify(self, needed: int, seconds: float) -> None:
        """Have `pieces` alone raise this certified bound, with so many seconds for each step."""
        contenders = self._contenders
        [pieces] = contenders.engines("pieces")
        while needed <= contenders.most:
            contenders.least = self._colours or needed
            finding = race(self._task, [pieces.cut_short(seconds)])
            if not isinstance(finding.evidence, Certificate):
                return
            if not (needed := self._take_certificate(finding, finding.evidence)):
                return

    def _note_the_lessons(self) -> None:
        if monotonic() > self._reported + _SECONDS_BETWEEN_REPORTS:
            self._change()

    def _change(self, **fields: Any) -> None:
        if student := self._contenders.student:
            fields |= {"l1": student.l1, "pieces": student.learnt}
        self.bounds, self._reported = self.bounds._replace(**fields), monotonic()
        self._report(self.bounds)
