"""The public corpus beside Kissat and CaDiCaL, in one `satl0 bench` run at 10 s."""

from collections import Counter
from dataclasses import replace

from script_support import bench, corpus, scores, table

FAST = "satl0-fast --no-confirm"
PEERS = ("kissat404", "cadical300")


def group(family: str, expected: str | None) -> str:
    if family in ("uf250", "lran", "exactly-one"):
        return family
    if family.startswith(("uf", "uuf")):
        return "other uf" if expected == "SAT" else "uuf"
    return "structured"


if __name__ == "__main__":
    records = bench([row.path for row in corpus()], ["satl0", FAST, "satl0-own", *PEERS], 10)
    grouped = [replace(r, family=group(r.family, r.expected)) for r in records]
    scores(sorted(grouped, key=lambda record: record.family))
    scores([replace(record, family="all") for record in records])
    print(Counter((r.solver, r.found_by or r.status) for r in records if r.solver[:5] == "satl0"))
    print(
        [(r.instance, r.seconds) for r in records if (r.family, r.solver) == ("lran", "satl0-own")]
    )

    seconds = {(record.instance, record.solver): record.seconds for record in records}
    hard = {r.instance for r in grouped if r.family in ("structured", "uuf")}
    bounds = {name: 1.25 * max(seconds[name, peer] for peer in PEERS) + 0.3 for name in hard}
    late = [(n, seconds[n, FAST], bound) for n, bound in bounds.items() if seconds[n, FAST] > bound]
    table([f"Of {len(hard)}, over 1.25 x the slower peer + 0.3 s", "Seconds", "Bound"], late)
