"""The summary as rows of text, for the terminal, the page and the exports, and as Markdown."""

import re
from collections.abc import Sequence

from satl0.bench.score import OVERALL, Score
from satl0.bench.text import printable, seconds_text


def summary_cells(score: Score) -> dict[str, str]:
    """Each cell under its column's head."""
    return {
        "family": score.family,
        "solver": score.solver,
        "cores": score.cores,
        "solved": f"{score.solved}/{score.runs}",
        "SAT": str(score.sat),
        "UNSAT": str(score.unsat),
        "taught": str(score.taught or ""),
        "unchecked": str(score.unchecked or ""),
        "PAR-2": seconds_text(score.par2),
        "median": seconds_text(score.median_seconds),
        "median solve": seconds_text(score.median_solve_seconds),
        "learning": seconds_text(score.learning_seconds),
    }


def summary_table(scores: Sequence[Score]) -> tuple[list[str], list[list[str]]]:
    """The heads and the rows, without the columns that would say nothing."""
    rows = list(map(summary_cells, scores))
    heads = [head for head in (rows[0] if rows else ()) if any(row[head] for row in rows)]
    if all(score.family == OVERALL for score in scores):
        heads = heads[1:]
    return heads, [[row[head] for head in heads] for row in rows]


def summary_note(scores: Sequence[Score], limit: str, alarms: int) -> str:
    """The caption of an exported table, whose reader doesn't see the page's explanations."""
    note = f"Times are wall seconds, with a limit of {limit} a run."
    note += " PAR-2 is their mean, with an unsolved run at twice the limit."
    if any(score.taught for score in scores):
        note += " A taught answer was learnt from a known model; the virtual best leaves it out."
    if any(score.unchecked for score in scores):
        note += " An unchecked answer says SAT and gives no model."
    if alarms:
        note += f" Alarms (wrong answers or disagreements): {alarms}."
    return note


def markdown_summary(scores: Sequence[Score], limit: str, alarms: int) -> str:
    heads, rows = summary_table(scores)
    rule = [":--" if head in ("family", "solver") else "--:" for head in heads]
    lines = [heads, rule, *(list(map(_markdown_text, row)) for row in rows)]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{table}\n{summary_note(scores, limit, alarms)}\n"


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>|&$#~^@:]", r"\\\g<0>", printable(text))
