"""Write the proof of an UNSAT that is already in the run's books, so no failure here can lose it.

The engine that won the race may have no proof, or one of another kind than was asked for. The
engines that write the wanted kind then race again, which for DRAT may take much longer than the
answer did. If time ends first, no file appears. Assumptions count as unit clauses in either kind.
"""

from collections.abc import Iterator
from dataclasses import replace

from satl0.base.errors import OutputError
from satl0.base.files import FilePath, whole_file
from satl0.base.status import Status
from satl0.engines.table import ENGINES
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Drat, Evidence, Finding
from satl0.schedule.race import race
from satl0.solving.answer import Answer
from satl0.solving.request import Request


def write_proof(request: Request, finding: Finding, answer: Answer, path: FilePath) -> Answer:
    """Write the finding's own proof, or one in the format that was asked for."""
    wanted = request.options.wanted_proof
    if wanted and wanted != _format(finding.evidence):
        finding = _prove_again(request, wanted)
        line = f"proof: from {finding.found_by}, since {wanted} was asked for"
        answer = replace(answer, story=(line,))
    elif _format(finding.evidence) is None:
        finding = _prove_in_any_format(request)
        line = f"the proof comes from {finding.found_by}, since {answer.found_by} gave none"
        answer = replace(answer, story=(line,))
    evidence = finding.evidence
    assert isinstance(evidence, Certificate | Drat)
    request.progress("writing the proof", 0, None)
    pieces = [evidence.to_bytes()] if isinstance(evidence, Certificate) else _whole(evidence)
    with whole_file(path) as file:
        for number, text in enumerate(pieces):
            if number:  # a short proof is worth the moment that it takes
                request.deadline.check()
            file.write(text)
    return replace(answer, proof=_format(evidence))


def _format(evidence: Evidence) -> str | None:
    if isinstance(evidence, Certificate):
        return "certificate"
    return "drat" if isinstance(evidence, Drat) else None


def _prove_in_any_format(request: Request) -> Finding:
    """A certificate is tried first, since it is short and its engines soon give up."""
    if request.options.provers("certificate"):
        try:
            return _prove_again(request, "certificate")
        except OutputError:
            if not request.options.provers("drat"):
                raise
    return _prove_again(request, "drat")


def _prove_again(request: Request, wanted: str) -> Finding:
    """Ask the engines that write the wanted format, after another has won the race."""
    request.progress("searching for a proof", 0, None)
    with request.stopwatch.timing("check"):
        provers = [ENGINES[name].insisting() for name in request.options.provers(wanted)]
        finding = race(request.task, provers)
    if finding.status != Status.UNSAT or _format(finding.evidence) != wanted:
        cause = finding.reason or "only a solver in a child process writes one"
        raise OutputError(f"no proof was written as {wanted}: {cause}")
    # DRAT is for an outside checker, and the UNSAT itself has been through its check.
    if wanted == "certificate" and (checked := request.checked(finding)).status != Status.UNSAT:
        raise OutputError(f"no proof was written: {checked.reason}")
    return finding


def _whole(proof: Drat) -> Iterator[bytes]:
    """The proof's text, and an error after it unless it ends with the empty clause."""
    text = b""
    for text in proof.text():
        yield text
    if not (text == b"0\n" or text.endswith(b"\n0\n")):
        raise OutputError("no proof was written: the solver's DRAT stops before the empty clause")
