"""Count the solutions of a system of XORs. Each equation that adds something new halves them.

A system of rank r on n variables has 2^(n - r) solutions, unless it is contradictory. Under a
projection, n counts only the shown variables, and r is reduced by the rank of the hidden variables'
columns. The XORs may be spelt out in clauses, and a unit clause is an XOR of one literal.
"""

from satl0.base.arrays import Array
from satl0.formula.blocks import Kind
from satl0.runtime.deadline import Deadline
from satl0.schedule.task import Task


def count_by_rank(task: Task, distinct_on: Array) -> int | None:
    """The models that differ on these variables, which are in use. None unless all are XORs."""
    if any(block.kind not in (Kind.CLAUSE, Kind.XOR) for block in task.formula.blocks):
        return None
    spelt_out, is_part_of_an_xor = task.structure.xors
    if not is_part_of_an_xor.all():
        return None
    from satl0.structure.parities import as_equations

    rows, sums = as_equations(spelt_out + task.formula.xor)
    shown = set(distinct_on.tolist())
    hidden_parts = [row - shown for row in rows]
    if (rank := _rank(rows, sums, task.deadline)) is None:
        return 0
    # Hidden variables can meet this many of the equations, whatever the shown ones are.
    absorbed = _rank(hidden_parts, [0] * len(rows), task.deadline) or 0
    return 1 << len(shown) - (rank - absorbed)


def _rank(rows: list[set[int]], sums: list[int], deadline: Deadline) -> int | None:
    """None if the equations contradict each other."""
    from satl0.algebra.gf2 import Gf2System

    system = Gf2System(rows, sums)
    for _ in system.eliminate():
        deadline.check()
    return system.rank if system.contradiction is None else None
