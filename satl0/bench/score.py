"""Scores and alarms, from the records alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

from satl0.bench.record import Outcome, Record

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


@dataclass(frozen=True)
class Duel:
    """Two solvers' runs on the same instances and seeds. A taught answer cannot win."""

    first: str
    second: str
    pairs: list[tuple[Record, Record]]
    first_wins: int
    second_wins: int
    taught: int


def alarms(records: Sequence[Record]) -> list[str]:
    """Wrong answers, disagreements, and answers against a known status."""
    lines = []
    for name, runs in _by_instance(records).items():
        lines += [f"{name}: {run.solver} {run.note}" for run in runs if run.status == Outcome.WRONG]
        sat, unsat = (
            ", ".join(dict.fromkeys(run.solver for run in runs if run.status == status))
            for status in (Outcome.SAT, Outcome.UNSAT)
        )
        if sat and unsat:
            lines.append(f"{name}: disagreement: UNSAT from {unsat}, a checked model from {sat}")
        if sat and runs[0].expected == "UNSAT":
            lines.append(f"{name}: listed as UNSAT, but {sat} gave a checked model")
    return lines


def without_refuted(records: Sequence[Record]) -> list[Record]:
    """The records, with each UNSAT that a checked model refutes marked as wrong."""
    satisfiable = {record.instance for record in records if record.status == Outcome.SAT}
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
    best = (min(runs, key=lambda r: (not r.answered, r.seconds)) for runs in contests.values())
    return [replace(record, solver=VIRTUAL_BEST, learning_seconds=None) for record in best]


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
        taught=sum(a.taught or b.taught for a, b in pairs),
    )


def _beats(run: Record, rival: Record) -> bool:
    return run.answered and not run.taught and (not rival.answered or run.seconds < rival.seconds)


def summarise(records: Sequence[Record]) -> list[Score]:
    """By family where there are several, then overall."""
    records = without_refuted(records)
    several = len({record.family for record in records}) > 1
    groups = defaultdict(list)
    for record in [*sorted(records, key=lambda r: r.solver), *virtual_best(records)]:
        for family in [record.family] * several + [OVERALL]:
            groups[family, record.solver].append(record)
    scores = [_score(family, solver, runs) for (family, solver), runs in groups.items()]
    return sorted(scores, key=lambda score: (score.family == OVERALL, score.family))


def _score(family: str, solver: str, runs: list[Record]) -> Score:
    solved = [run for run in runs if run.answered]
    limits = [run.time_limit for run in runs if not run.answered]
    seconds = [run.seconds for run in solved]
    own = [
        r.solve_seconds + (r.witness_seconds or 0) for r in solved if r.solve_seconds is not None
    ]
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
    )


def _by_instance(records: Sequence[Record]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[record.instance].append(record)
    return groups
