"""satl0 compare, satl0 bench and satl0 report"""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from satl0.base.errors import OptionError
from satl0.base.limits import MAX_JOBS, MAX_MEMORY_MB, MAX_REPEAT, MAX_RUNS, require_at_most
from satl0.cli import shared
from satl0.formats.table import refuse_strict_with_relaxed

if TYPE_CHECKING:
    from satl0.bench.job import Job
    from satl0.bench.record import Record

_DEFAULT_SOLVERS = ("satl0", "satl0-own", "cadical300")

_suite_flags = shared.flags(
    click.argument("paths", metavar="PATH...", nargs=-1, required=True),
    click.option(
        "--solver",
        "solvers",
        metavar="NAME",
        multiple=True,
        default=_DEFAULT_SOLVERS,
        show_default=True,
        help="Repeatable. satl0, satl0-fast, satl0-own or satl0-student, with any flags of solve "
        "in the same quotes; a PySAT name; cpsat, cryptominisat, highs, xcover or miniexact; or "
        '"LABEL=PROGRAM {}", where {} is the instance, {result} a file for the answer, and {seed} '
        "the seed.",
    ),
    click.option(
        "--student",
        "students",
        metavar="FILE",
        multiple=True,
        help="Run satl0-student too, with this student.",
    ),
    shared.time_flag("The limit for each run.", default=10),
    click.option(
        "--memory",
        type=shared.Count(MAX_MEMORY_MB),
        default=4096,
        show_default=True,
        metavar="MB",
        help="The limit for each run.",
    ),
    click.option(
        "--cores",
        type=shared.Count(MAX_JOBS),
        metavar="N",
        help="Pin each run to this many cores of its own. Needs Linux. Default: it may use all.",
    ),
    shared.jobs_flag("Runs at once. More than one disturbs the times."),
    shared.seed_flag("The solvers' seed. For a peer that takes none, it shuffles the constraints."),
    shared.reading_flags,
)


@click.command("compare")
@_suite_flags
def compare(jobs: int, **flags: Any) -> None:
    """Run a few files through satl0 and its peers, and print one table. Stores nothing.

    Exit code 3 means a wrong answer or a disagreement.

    \b
    Example:
      satl0 compare instances/examples --solver satl0-own --solver kissat404
    """
    from satl0.bench.suite import run_locally
    from satl0.cli import tables

    planned = _plan(**flags)
    finished = {r.key: r for r in _with_progress(run_locally(planned, jobs), 0, len(planned))}
    records = [finished[job.key] for job in planned]
    code = tables.print_alarms(records)
    tables.print_comparison(records)
    sys.exit(code)


@click.command("bench")
@_suite_flags
@click.option(
    "--repeat",
    type=shared.Count(MAX_REPEAT),
    default=1,
    metavar="N",
    help="Run so many seeds, from --seed on.",
)
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on this Dask cluster. It needs this version of satl0, and no shared disk.",
)
@click.option(
    "-o",
    "--out",
    default="results",
    show_default=True,
    metavar="DIR",
    help="The folder of results.",
)
def bench(jobs: int, scheduler: str | None, out: str, **flags: Any) -> None:
    """Run a suite, and write results.jsonl, summary.csv and report.html into DIR.

    Only the runs that DIR lacks are made, so a command resumes, and may add solvers, files or
    repeats. Other limits or seeds, a changed file and a changed solver are refused.

    Folders are searched to any depth, and a MANIFEST.tsv may give each file's mode and known
    status. Every model is checked. Exit code 3 means a wrong answer or a disagreement.

    \b
    Example:
      satl0 bench instances/suites --solver satl0-fast --solver kissat404 --out results
    """
    from satl0.bench.cluster import run_on_cluster
    from satl0.bench.cores import require_cores
    from satl0.bench.growth import growing
    from satl0.bench.suite import run_locally

    if scheduler and jobs > 1:
        raise OptionError("--jobs and --scheduler contradict each other: the cluster sets its size")
    planned = _plan(**flags)
    if not scheduler:
        require_cores(flags["cores"], jobs)
    with growing(Path(out), planned) as (left, append):
        results = run_on_cluster(left, scheduler) if scheduler else run_locally(left, jobs)
        for record in _with_progress(results, len(planned) - len(left), len(planned)):
            append(record)
    _report(Path(out))


@click.command("report")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option("-o", "--out", metavar="DIR", help="Merge the results into this folder.")
@click.option(
    "--export", is_flag=True, help="Also write summary.md, summary.tex, cactus.pdf and cactus.png."
)
@click.option(
    "--against",
    metavar="NAME",
    help="Plot the satisfiable share and the median time against this column of the manifest.",
)
def report(folders: tuple[str, ...], out: str | None, export: bool, against: str | None) -> None:
    """Make summary.csv and report.html again from the results in DIR, or merge several.

    Exit code 3 means a wrong answer or a disagreement.

    \b
    Example:
      satl0 report results --export
    """
    from satl0.bench.growth import merge

    if out is None and len(folders) > 1:
        raise OptionError("merging several result sets needs a folder for them: add --out DIR")
    if out is not None:
        merge([Path(folder) for folder in folders], Path(out))
    _report(Path(folders[0] if out is None else out), export, against)


def _plan(
    paths: tuple[str, ...],
    solvers: tuple[str, ...],
    students: tuple[str, ...],
    mode: str | None,
    **settings: Any,
) -> list["Job"]:
    from satl0.bench.job import Settings
    from satl0.bench.solvers import choose_solvers, is_solver_name
    from satl0.bench.suite import plan
    from satl0.bench.text import printable
    from satl0.formats.collection import collect

    refuse_strict_with_relaxed(settings["strict"], settings["relaxed"])
    for path in students:
        from satl0.student.student import Student

        Student.load(path)  # a bad one should fail now, and not in every run
    # In `PATH --solver A B`, click takes B for a path.
    named = [word for word in paths[1:] if is_solver_name(word) and not os.path.exists(word)]
    paths = tuple(path for path in paths if path not in named)
    chosen = choose_solvers([*solvers, *named], bool(students))
    stored = tuple(map(os.path.abspath, students))
    instances = collect(paths, mode, lambda note: click.echo(printable(note), err=True))
    runs = len(instances) * len(chosen) * settings.get("repeat", 1)
    require_at_most("runs", runs, MAX_RUNS, "--repeat, or name fewer files")
    return plan(instances, chosen, Settings(students=stored, **settings))


def _with_progress(results: Iterable["Record"], done: int, total: int) -> Iterator["Record"]:
    with shared.progress_bar() as progress:
        progress(f"{done}/{total} runs", done, total)
        for count, record in enumerate(results, done + 1):
            yield record
            progress(f"{count}/{total} runs", count, total)


def _report(folder: Path, export: bool = False, against: str | None = None) -> None:
    from satl0.bench.migration import start_up_note
    from satl0.bench.report import write_report
    from satl0.bench.store import load, require_finished_runs
    from satl0.bench.text import printable
    from satl0.cli import tables

    records, description = load(folder)
    require_finished_runs(records, folder)
    if note := start_up_note(description, records):
        description["settings"]["note"] = note  # which the page lists with the other settings
    written = write_report(folder, records, description, export, against)
    code = tables.print_alarms(records)
    tables.print_summary(records)
    if note:
        click.echo(f"\nNote: {printable(note)}.")
    click.echo(f"\nReport: {click.format_filename(folder / 'report.html')}")
    if export or against:
        click.echo("Beside it: " + ", ".join(name for name in written if name != "report.html"))
    sys.exit(code)
