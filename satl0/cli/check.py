"""satl0 check"""

import sys
from typing import TYPE_CHECKING, Any

import click

from satl0.base.errors import OptionError
from satl0.base.wording import counted
from satl0.cli import shared

if TYPE_CHECKING:
    from satl0.formula.formula import Formula
    from satl0.formula.graph import Graph
    from satl0.proof.certificate import Certificate

Verdict = tuple[bool, str]  # whether it is valid, and what that means or why not


@click.command("check")
@click.argument("file")
@click.argument("solution")
@shared.assume_flag
@shared.reading_flags
def command(file: str, solution: str, assume: list[int], **reading: Any) -> None:
    """Check a solver's model of FILE with PySAT, or a certificate.

    SOLUTION holds competition lines, MiniSat's result, bare literals, satl0's JSON, or a
    certificate from `solve --proof`; "-" is standard input. It may be compressed. Of several
    models, every one is checked, and the first invalid one is named. A model may leave a variable
    out if its other literals satisfy every clause. DRAT proofs are not read.

    If FILE is a DIMACS graph, SOLUTION holds the output of `colour`, `l VERTEX COLOUR` lines, a
    colour for each vertex, or a certificate from `colour --proof`.

    Exit code: 0 valid, 1 invalid or error, 2 wrong usage.

    \b
    Examples:
      satl0 solve f.cnf | satl0 check f.cnf -
      satl0 colour g.col | satl0 check g.col -
    """
    from satl0.formats.solution import read_text
    from satl0.formula.graph import Graph

    subject = shared.read_formula_or_graph(file, **reading)
    if not isinstance(subject, Graph):
        is_valid, words = _on_formula(subject.assuming(assume), read_text(solution), solution)
    elif assume:
        raise OptionError("--assume is for a formula, and this is a graph; drop it")
    else:
        is_valid, words = _on_graph(subject, read_text(solution), solution)
    click.echo(f"{'valid' if is_valid else 'invalid'}: {words}")
    sys.exit(0 if is_valid else 1)


def _certificate_in(text: str, name: str) -> "Certificate | None":
    from satl0.proof.certificate import FORMAT, Certificate

    is_certificate = text.lstrip().startswith("{") and f'"{FORMAT}"' in text
    return Certificate.parse(text, name) if is_certificate else None


def _on_formula(formula: "Formula", text: str, name: str) -> Verdict:
    from satl0.checker.certificate import certificate_error
    from satl0.checker.model import CHECKER, first_model_error
    from satl0.formats.solution import parse_models

    if certificate := _certificate_in(text, name):
        problem = certificate_error(formula, certificate)
        return not problem, problem or "the certificate refutes the formula"
    models = parse_models(text, name)
    if failed := first_model_error(formula, models):
        number, problem = failed
        if len(models) > 1:
            problem = f"model {number} of {len(models)}: {problem} ({number} checked)"
        return False, problem
    checked = "model" if len(models) == 1 else f"{len(models)} models"
    return True, f"{checked} checked by {CHECKER}"


def _on_graph(graph: "Graph", text: str, name: str) -> Verdict:
    if certificate := _certificate_in(text, name):
        return _on_bound(graph, certificate)
    return _on_colouring(graph, text, name)


def _on_bound(graph: "Graph", certificate: "Certificate") -> Verdict:
    from satl0.checker.graph_bound import certified_colours

    needed = certified_colours(graph, certificate)
    if isinstance(needed, str):
        return False, needed
    return True, f"at least {counted(needed, 'colours are', 'colour is')} needed"


def _on_colouring(graph: "Graph", text: str, name: str) -> Verdict:
    from satl0.base.arrays import distinct
    from satl0.checker.colouring import colouring_error, in_order_of_vertices
    from satl0.checker.model import CHECKER
    from satl0.formats.colouring import parse_colouring

    vertices, colours, claimed = parse_colouring(text, name)
    colouring = colours if vertices is None else in_order_of_vertices(graph, vertices, colours)
    if isinstance(colouring, str):
        return False, colouring
    if problem := colouring_error(graph, colouring):
        return False, problem
    used = len(distinct(colouring))
    if claimed is not None and used > claimed:
        return False, f"it claims {counted(claimed, 'colours')}, but uses {used:,}"
    return True, f"a colouring with {counted(used, 'colours')}, checked by {CHECKER}"
