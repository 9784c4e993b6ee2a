"""Keep CaDiCaL's calls short in this process, where only a budget of conflicts ends one.

Conflicts are not time. Each costs more on a larger formula, and between them CaDiCaL now and then
simplifies the whole formula, which no budget cuts short.
"""

from satl0.cdcl.adapter import CdclSolver

ORDINARY_LITERALS = 200_000  # up to this size, every step takes less than a second
_SECONDS_TO_SIMPLIFY_A_LITERAL = 5e-6  # in one round, at worst


def fitting_conflicts(usual: int, literals: int) -> int:
    """As many conflicts as take about the time that `usual` take on a formula of ordinary size."""
    return usual if literals <= ORDINARY_LITERALS else max(1, usual * ORDINARY_LITERALS // literals)


def avoid_long_steps(solver: CdclSolver, literals: int, seconds_left: float) -> None:
    """On a large formula, CaDiCaL may simplify only if that can end within the time."""
    if literals > ORDINARY_LITERALS:
        has_time = literals * _SECONDS_TO_SIMPLIFY_A_LITERAL < seconds_left
        solver.configure(inprocessing=has_time, walk=has_time)
        solver.configure(lucky=False, preprocesslight=False)  # these come before the first conflict
