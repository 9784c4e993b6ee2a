"""Benchmark results as text."""

from collections import Counter
from collections.abc import Iterable, Sequence

import click

from satl0.bench.record import Record
from satl0.bench.score import (
    alarms,
    by_instance,
    status_text,
    summarise,
    virtual_best,
    without_refuted,
)
from satl0.bench.summary import summary_table
from satl0.bench.text import printable

ALARM_EXIT_CODE = 3


def print_alarms(records: Sequence[Record]) -> int:
    """Print what must not be overlooked, and give the exit code."""
    lines = alarms(records)
    for line in lines:
        click.secho(f"ALARM: {printable(line)}", fg="red", bold=True)
    return ALARM_EXIT_CODE if lines else 0


def print_comparison(records: Sequence[Record]) -> None:
    judged = without_refuted(records)
    disputed = {name for name, runs in by_instance(records).items() if alarms(runs)}
    fastest = {best.instance: best.seconds for best in virtual_best(judged) if best.answered}
    answers = Counter(record.instance for record in judged if record.answered)
    rows, previous = [], None
    for run in judged:
        agree = "NO" if run.instance in disputed else "yes" if answers[run.instance] > 1 else "-"
        first, previous = run.instance != previous, run.instance
        won = run.answered and not run.taught and run.seconds == fastest.get(run.instance)
        time = f"{run.seconds:.2f}{' *' * won}"
        status = status_text(run)
        rows.append([run.instance * first, run.solver, status, time, agree * first, _how(run)])
    _table(["instance", "solver", "status", "seconds", "agree", "found by"], rows)
    click.echo(
        "\nSeconds are for the whole process. * marks the fastest answer that wasn't taught."
    )


def print_summary(records: Sequence[Record]) -> None:
    _table(*summary_table(summarise(records)))
    failures = Counter(run.status for run in without_refuted(records) if not run.answered)
    if failures:
        click.echo("\nUnsolved: " + ", ".join(f"{n} {status}" for status, n in failures.items()))


def _how(run: Record) -> str:
    if not run.answered:
        return f"- ({run.note})" if run.note else "-"
    if run.taught:
        phases = f"witness {run.witness_seconds or 0:.2f} s, teaching {run.solve_seconds:.2f} s"
        detail = f"; {phases}" if run.found_by == "curriculum" else ""
        return f"{run.found_by} (witness from {run.witness_from}{detail})"
    if run.learning_seconds:
        phases = f"solve {run.solve_seconds:.3f} s, after learning for {run.learning_seconds:.1f} s"
        return f"{run.found_by} ({phases})"
    return str(run.found_by)


def _table(heads: list[str], rows: Iterable[list[str]]) -> None:
    """Empty columns are left out. Nothing is wrapped or cut, so lines can be searched."""
    columns = [list(map(printable, column)) for column in zip(heads, *rows, strict=True)]
    columns = [column for column in columns if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
