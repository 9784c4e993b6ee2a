"""What a solver claimed in a run that kept to its limits, and whether the claim stands.

satl0 and the peers print JSON. An outside program's claim is taken from its result file, else from
its standard output, else from its exit code. It "ends normally" with code 0 or one in
_SAID_BY_CODE. The first of these cases that fits gives the record:

- A model that PySAT confirms, with no other status claimed: SATISFIABLE, whatever the exit code.
- A line such as `s UNKNOWN` or `INDETERMINATE` (see _GAVE_UP): UNKNOWN.
- SAT with a model that fails, and a normal end: WRONG.
- SAT without a model, and a normal end: WRONG if the manifest expects UNSAT. Otherwise, unless the
  exit code says UNSAT, it is SATISFIABLE with an empty `checked_by` and a note.
- UNSAT with exit code 0 or 20: WRONG if the manifest expects SAT, else UNSATISFIABLE, unchecked.
- Anything else: CRASH, or OUT_OF_MEMORY if its standard error says so.

`score` compares the runs of one instance with each other.
"""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from satl0.base.errors import InputError
from satl0.base.status import Stop
from satl0.bench.measure import Measured
from satl0.bench.record import Outcome, Record
from satl0.bench.solvers import Solver
from satl0.checker.model import CHECKER, first_model_error
from satl0.formats.solution import parse_answers
from satl0.formula.formula import Formula
from satl0.runtime.child import describe_exit, ran_out_of_memory

# The competition's exit codes, and clasp's 30 for a model in a search that it exhausted.
_SAID_BY_CODE = {10: Outcome.SAT, 20: Outcome.UNSAT, 30: Outcome.SAT}
_GAVE_UP = re.compile(
    r"^(?:[cs] +)?(?:UNKNOWN|INDETERMINATE|TIMEOUT|\*+ INTERRUPTED \*+)\s*$", re.MULTILINE
)
_STOPS: dict[str, Outcome] = {
    Stop.TIME_LIMIT: Outcome.TIMEOUT,
    Stop.INTERRUPT: Outcome.TIMEOUT,  # the harness's signal, shortly before the limit
    Stop.MEMORY_LIMIT: Outcome.OUT_OF_MEMORY,
}


@dataclass(frozen=True)
class Claim:
    """`details` has the keys of `satl0 solve --json`, as far as the solver gives them."""

    status: str | None
    models: list[list[int]] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)


def read_claim(solver: Solver, run: Measured, result_file: str, time_limit: float) -> Claim:
    if solver.kind == "program":
        return replace(_claim_of_program(run, result_file), details={"found_by": solver.name})
    claim = _parse(run.output)
    if claim and claim.status and run.output.startswith("{"):
        finder = {"found_by": solver.words[0]} if solver.peer else {}
        return replace(claim, details=json.loads(run.output) | finder)
    was_warned = run.seconds >= time_limit - solver.warning_seconds(time_limit)
    return Claim(Outcome.UNKNOWN, [], {"stopped": Stop.INTERRUPT}) if was_warned else Claim(None)


def _claim_of_program(run: Measured, result_file: str) -> Claim:
    written, printed = _parse(result_file), _parse(run.output)
    claims = [claim for claim in (written, printed) if claim]
    status = next((claim.status for claim in claims if claim.status), None)
    models = next((claim.models for claim in claims if claim.models), [])
    # A model that can't be read must not pass for one that was left out.
    if not written or (not printed and not written.status):
        status = None
    elif not status:
        status = _SAID_BY_CODE.get(run.code)
    if not status and _GAVE_UP.search(run.output):
        status = Outcome.UNKNOWN
    return Claim(status, models)


def _parse(text: str) -> Claim | None:
    try:
        return Claim(*parse_answers(text, "the output"))
    except InputError:
        return None


def judge(blank: Record, claim: Claim, formula: Formula, run: Measured) -> Record:
    """Fill in a record. A model that holds counts however the process ended."""
    said = claim.details
    blank = replace(blank, levels=tuple(said.get("levels") or ()), note=said.get("reason"))
    seconds = said.get("seconds", {})
    answered = replace(
        blank,
        solve_seconds=seconds.get("solve"),
        witness_seconds=seconds.get("witness"),
        learning_seconds=said.get("learning_seconds"),
        found_by=said.get("found_by"),
        witness_from=said.get("witness_from"),
    )

    def wrong(what: str) -> Record:
        return replace(answered, status=Outcome.WRONG, note=f"said {what}")

    flaw = _flaw(formula, claim.models)
    if claim.models and not flaw and claim.status in (Outcome.SAT, None):
        return replace(answered, status=Outcome.SAT, checked_by=(CHECKER,))
    if claim.status == Outcome.UNKNOWN and (run.code >= 0 or "stopped" in said):
        return replace(blank, status=_STOPS.get(said.get("stopped", ""), Outcome.UNKNOWN))
    if claim.status == Outcome.SAT and (run.code == 0 or run.code in _SAID_BY_CODE):
        if flaw:
            return wrong(f"SAT, but in {flaw}")
        if blank.expected == "UNSAT":
            return wrong("SAT with no model, but known to be UNSAT")
        if _SAID_BY_CODE.get(run.code) != Outcome.UNSAT:
            return replace(answered, status=Outcome.SAT, note="unchecked: it gave no model")
    # For satl0 and the peers only the JSON counts, since an interrupt can change their exit code.
    code_agrees = run.code == 0 or _SAID_BY_CODE.get(run.code) == Outcome.UNSAT or "status" in said
    if claim.status == Outcome.UNSAT and code_agrees:
        if blank.expected == "SAT":
            return wrong("UNSAT, but known to be SAT")
        return replace(answered, status=Outcome.UNSAT, checked_by=tuple(said.get("checked_by", ())))
    outcome = Outcome.OUT_OF_MEMORY if ran_out_of_memory(run.errors) else Outcome.CRASH
    cause = describe_exit(run.code, run.errors)
    return replace(blank, status=outcome, note=f"no answer: it {cause}")


def _flaw(formula: Formula, models: list[list[int]]) -> str | None:
    if not (failed := first_model_error(formula, models)):
        return None
    number, why = failed
    return f"model {number} of {len(models)} {why}" if len(models) > 1 else f"its model {why}"
