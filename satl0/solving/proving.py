"""Write the proof of an UNSAT that is already safe in the run's books."""

from collections.abc import Iterator

from satl0.base.errors import OutputError
from satl0.base.files import FilePath, whole_file
from satl0.base.status import Status
from satl0.checker.certificate import Certificate
from satl0.checker.evidence import Drat, Evidence, Finding
from satl0.engines.cdcl import cdcl
from satl0.engines.elimination import elimination
from satl0.engines.race import race
from satl0.solving.run import Run


def write_proof(run: Run, finding: Finding, path: FilePath) -> str:
    """Write the finding's own proof, or one in the format that was asked for. Gives the format."""
    evidence = finding.evidence
    if run.options.wanted_proof not in (None, _format(evidence)):
        evidence = _prove_again(run)
    run.progress("writing the proof", 0, None)
    if not isinstance(evidence, Certificate | Drat):
        raise OutputError(f"no proof was written: {finding.found_by} gave none")
    pieces = [evidence.to_bytes()] if isinstance(evidence, Certificate) else _whole(evidence)
    with whole_file(path) as file:
        for text in pieces:
            run.deadline.check()
            file.write(text)
    return str(_format(evidence))


def _format(evidence: Evidence) -> str | None:
    if isinstance(evidence, Certificate):
        return "certificate"
    return "drat" if isinstance(evidence, Drat) else None


def _prove_again(run: Run) -> Evidence:
    """Ask the engine that writes the wanted format, after another has won the race."""
    wanted = run.options.wanted_proof
    run.progress("searching for a proof", 0, None)
    with run.timing("check"):
        finding = race([cdcl if wanted == "drat" else elimination], run.task)
    if finding.status != Status.UNSAT or _format(finding.evidence) != wanted:
        raise OutputError(f"no proof was written as {wanted}: {finding.reason}")
    # DRAT is for an outside checker, and the UNSAT itself has been through its check.
    if wanted == "certificate" and (checked := run.checked(finding)).status != Status.UNSAT:
        raise OutputError(f"no proof was written: {checked.reason}")
    run.story.append(f"proof: from {finding.found_by}, since {wanted} was asked for")
    return finding.evidence


def _whole(proof: Drat) -> Iterator[bytes]:
    """The proof's text, and an error after it unless it ends with the empty clause."""
    text = b""
    for text in proof.text():
        yield text
    if not (text == b"0\n" or text.endswith(b"\n0\n")):
        raise OutputError("no proof was written: the solver's DRAT stops before the empty clause")
