"""The public corpus beside Kissat and CaDiCaL, in one `satl0 bench` run at 10 s.

Given the folder of an earlier run with these solvers, it prints the tables from that.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from script_support import bench, corpus, scores, table

from satl0.bench.store import load_records

FAST = "satl0-fast --no-confirm"
PEERS = ("kissat404", "cadical300")
FACTOR, ALLOWANCE = 1.25, 0.3  # the target: so many times the faster peer, plus so many seconds


def group(family: str, expected: str | None) -> str:
    if family in ("uf250", "lran", "exactly-one"):
        return family
    if family.startswith(("uf", "uuf")):
        return "other uf" if expected == "SAT" else "uuf"
    return "structured"


def print_share_within_target(records: list) -> None:
    """Over the structured and unsatisfiable files. A run without an answer is never within it."""
    runs = {(r.instance, r.repeat, r.solver): r for r in records}
    own = [r for r in records if r.solver == FAST and r.family not in ("uf250", "lran", "other uf")]
    late = []
    for run in own:
        peers = [runs.get((run.instance, run.repeat, peer)) for peer in PEERS]
        if None in peers:
            sys.exit(f"{run.instance} lacks a run of {' or '.join(PEERS)}")
        bound = FACTOR * min(peer.seconds for peer in peers) + ALLOWANCE
        if run.seconds > bound or not run.answered:
            late.append((run.instance, run.seconds, bound))
    if not own:
        sys.exit(f"there is no run of {FAST!r} on a structured or unsatisfiable file")
    within = len(own) - len(late)
    print(f"\nWithin {FACTOR} x the faster peer + {ALLOWANCE} s: {within} of {len(own)},", end=" ")
    print(f"or {within / len(own):.0%}")
    table(["Over it", "Seconds", "Bound"], late)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        records = load_records(Path(sys.argv[1]))
    else:
        records = bench([row.path for row in corpus()], ["satl0", FAST, "satl0-own", *PEERS], 10)
    grouped = [replace(r, family=group(r.family, r.expected)) for r in records]
    scores(sorted(grouped, key=lambda record: record.family))
    scores([replace(record, family="all") for record in records])
    print(Counter((r.solver, r.found_by or r.status) for r in records if r.solver[:5] == "satl0"))
    print(
        [(r.instance, r.seconds) for r in records if (r.family, r.solver) == ("lran", "satl0-own")]
    )
    print_share_within_target(grouped)
