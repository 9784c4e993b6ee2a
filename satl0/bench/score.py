"""Scores and alarms, from the records alone.

- A *taught* answer comes from a student that was taught a model which another engine found first.
  It counts as solved, but never as a win or towards the virtual best solver.
- An *unchecked* answer says SAT and gives no model. It counts as solved. Unlike a checked model it
  refutes nobody's UNSAT, but the disagreement raises an alarm.
- An UNSAT that another run's model refutes stays as given in results.jsonl, and is WRONG here.
- The *virtual best* solver takes each instance's lowest wall time, and separately its lowest solve
  time.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

from satl0.bench.record import Outcome, Record
from satl0.bench.text import by_number

OVERALL, VIRTUAL_BEST = "(all)", "(virtual best)"


@dataclass(frozen=True)
class Score:
    """PAR-2 counts an unsolved run at twice the limit, and the medians at the limit."""

    family: str
    solver: str
    runs: int
    solved: int
    taught: int  # of the solved runs, those that were handed a witness
    par2: float
    median_seconds: float
    median_solve_seconds: float | None  # without start-up, reading and checking
    learning_seconds: float | None
    sat: int
    unsat: int
    unchecked: int  # of the SAT answers, those that came without a model
    cores: str  # that the solver could use: "1", or "1 to 4" if its runs differ, or "" if unknown


@dataclass(frozen=True)
class Duel:
    """Two solvers' runs on the same instances and seeds. A taught answer cannot win."""

    first: str
    second: str
    pairs: list[tuple[Record, Record]]
    first_wins: int
    second_wins: int


def is_unchecked(run: Record) -> bool:
    """Whether the run said SAT and gave no model to check."""
    return run.status == Outcome.SAT and not run.checked_by


def has_model(run: Record) -> bool:
    return run.status == Outcome.SAT and bool(run.checked_by)


def status_text(run: Record) -> str:
    return f"{run.status} (unchecked)" if is_unchecked(run) else str(run.status)


def alarms(records: Sequence[Record]) -> list[str]:
    """Wrong answers, disagreements, and answers against a known status."""
    lines = []
    for name, runs in by_instance(records).items():
        lines += [f"{name}: {run.solver} {run.note}" for run in runs if run.status == Outcome.WRONG]
        unsat = _solvers(run for run in runs if run.status == Outcome.UNSAT)
        for evidence, sat in [
            ("a checked model", _solvers(filter(has_model, runs))),
            ("an unchecked SAT", _solvers(filter(is_unchecked, runs))),
        ]:
            if sat and unsat:
                lines.append(f"{name}: disagreement: UNSAT from {unsat}, {evidence} from {sat}")
            if sat and runs[0].expected == "UNSAT":
                lines.append(f"{name}: listed as UNSAT, but {sat} gave {evidence}")
    return lines


def _solvers(runs: Iterable[Record]) -> str:
    return ", ".join(dict.fromkeys(run.solver for run in runs))


def without_refuted(records: Sequence[Record]) -> list[Record]:
    """The records, with each UNSAT that a checked model refutes marked as wrong."""
    satisfiable = {record.instance for record in records if has_model(record)}
    return [
        replace(record, status=Outcome.WRONG, note="said UNSAT, but another run found a model")
        if record.status == Outcome.UNSAT and record.instance in satisfiable
        else record
        for record in records
    ]


def virtual_best(records: Sequence[Record]) -> list[Record]:
    """For each instance and repeat, the fastest answer that wasn't taught."""
    contests = defaultdict(list)
    for record in records:
        entry = replace(record, status=Outcome.UNKNOWN) if record.taught else record
        contests[record.instance, record.repeat].append(entry)
    return [_best(runs) for runs in contests.values()]


def _best(runs: list[Record]) -> Record:
    """The fastest process need not be the fastest at solving, so each time has its own winner."""
    fastest = min(runs, key=lambda run: (not run.answered, run.seconds))
    answers = [run for run in runs if run.answered]
    own = [seconds for run in answers if (seconds := _own_seconds(run)) is not None]
    return replace(
        fastest,
        solver=VIRTUAL_BEST,
        # A program that doesn't report its own time took no longer than its process.
        solve_seconds=min(*own, fastest.seconds) if own else None,
        witness_seconds=None,
        learning_seconds=None,
        cores=None,
        checked_by=next(filter(has_model, [fastest, *runs]), fastest).checked_by,
    )


def _own_seconds(run: Record) -> float | None:
    return None if run.solve_seconds is None else run.solve_seconds + (run.witness_seconds or 0)


def duel(ours: Sequence[Record], theirs: Sequence[Record]) -> Duel | None:
    """None if the two have no run in common yet."""
    rivals = {(run.instance, run.repeat): run for run in theirs}
    pairs = [(run, rival) for run in ours if (rival := rivals.get((run.instance, run.repeat)))]
    if not pairs:
        return None
    return Duel(
        ours[0].solver,
        theirs[0].solver,
        pairs,
        first_wins=sum(_beats(a, b) for a, b in pairs),
        second_wins=sum(_beats(b, a) for a, b in pairs),
    )


def _beats(run: Record, rival: Record) -> bool:
    return run.answered and not run.taught and (not rival.answered or run.seconds < rival.seconds)


def summarise(records: Sequence[Record]) -> list[Score]:
    """By family where there are several, then overall."""
    records = without_refuted(records)
    several = len({record.family for record in records}) > 1
    groups = defaultdict(list)
    for record in [*sorted(records, key=lambda r: by_number(r.solver)), *virtual_best(records)]:
        for family in [record.family] * several + [OVERALL]:
            groups[family, record.solver].append(record)
    scores = [_score(family, solver, runs) for (family, solver), runs in groups.items()]
    scores.sort(key=lambda score: (score.family == OVERALL, by_number(score.family)))
    return [_if_comparable(s, scores) if s.solver == VIRTUAL_BEST else s for s in scores]


def _if_comparable(best: Score, scores: list[Score]) -> Score:
    """The virtual best, without its median solve time if a solver's is lower.

    That happens only if the solver has taught answers or ran on fewer instances. The two medians
    are then of different runs, and showing both would mislead.
    """
    ours = best.median_solve_seconds
    theirs = (score.median_solve_seconds for score in scores if score.family == best.family)
    if ours is not None and any(seconds is not None and seconds < ours for seconds in theirs):
        return replace(best, median_solve_seconds=None)
    return best


def _score(family: str, solver: str, runs: list[Record]) -> Score:
    solved = [run for run in runs if run.answered]
    limits = [run.time_limit for run in runs if not run.answered]
    seconds = [run.seconds for run in solved]
    own = [time for run in solved if (time := _own_seconds(run)) is not None]
    cores = sorted({run.cores for run in runs if run.cores})
    return Score(
        family,
        solver,
        len(runs),
        len(solved),
        taught=sum(run.taught for run in solved),
        par2=fmean(seconds + [2 * limit for limit in limits]),
        median_seconds=median(seconds + limits),
        median_solve_seconds=median(own + limits) if len(own) == len(solved) else None,
        learning_seconds=max(
            (r.learning_seconds for r in runs if r.learning_seconds), default=None
        ),
        sat=sum(run.status == Outcome.SAT for run in solved),
        unsat=sum(run.status == Outcome.UNSAT for run in solved),
        unchecked=sum(map(is_unchecked, solved)),
        cores=f"{cores[0]} to {cores[-1]}" if len(cores) > 1 else "".join(map(str, cores)),
    )


def by_instance(records: Sequence[Record]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[record.instance].append(record)
    return groups
