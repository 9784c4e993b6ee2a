"""Find an exact cover by belief propagation, with a soft decimation that can be taken back.

Belief propagation estimates each option's odds of being in a cover. Plain decimation would fix the
likeliest option for good. Here each option is only pushed further the way that it already leans, by
a factor called the *reinforcement*. That factor grows until the likely options cover nearly all
primary items, when the beliefs are called *frozen*. Then it shrinks, so that the least supported
choices change first. Each option also has a random bias that drifts, which keeps changing the
choices around the items that are still covered wrongly. A run succeeds when no such item is left.

A *swarm* is eight runs side by side, and a *look* is a few sweeps followed by a count of each run's
wrong items. Swarms share the free cores, but the model doesn't depend on how many there are.
The engine suits large covers with short options, such as Latin squares, and never refutes.
"""

from dataclasses import dataclass
from operator import methodcaller
from random import Random

from satl0.cover.incidence import Incidence
from satl0.engines.decimation_kernel import SWEEPS_IN_A_LOOK, Swarm
from satl0.proof.finding import found_model, gave_up
from satl0.runtime.cores import in_threads
from satl0.runtime.turns import SLICE
from satl0.schedule.task import Search, Task

_MOST_ITEMS_IN_AN_OPTION = 8  # on average; longer options overlap too much for the beliefs to hold
_MOST_ENTRIES = 3_000_000  # a swarm takes up to 100 bytes for each
_SECONDS_FOR_AN_ENTRY = 3e-9  # in a sweep
_SWARMS = 4  # whatever the cores, so that a seed fixes the model
_LOOKS_ALONE = 200  # for the first swarm, which often succeeds when its beliefs first freeze
_ROUND = 2 * SLICE  # for each swarm; long enough to repay starting threads
_LOOKS_IN_A_ROUND = 15  # at least, so that a large cover freezes within a few rounds
_LONGEST_ROUND = 10 * SLICE
# The looks before it gives up. The steep power leaves a small cover to the other engines at once,
# and puts no practical limit on a large one.
_LEAST_LOOKS, _FEW_CHOICES, _PATIENCE_EXPONENT = 100, 25, 9


@dataclass(frozen=True)
class Tuning:
    """Found by a random search on Latin squares of orders 50 and 60.

    A pair is for the first and the last run of a swarm, since the best value depends on the
    problem. The shortfall is the primary items less those that the likely options add up to.
    """

    uncovered: float = 2e-5  # the odds of an uncovered primary item; above 0, so runs survive one
    # This share of an option's odds counts against it, because short cycles overstate them.
    cautions: tuple[float, float] = (0.004, 0.016)
    noise: float = 0.11  # the standard deviation of the logarithm of an option's random bias
    memory: float = 0.96  # the share of that logarithm that a step keeps
    # Each look multiplies the reinforcement by one of these three.
    hurry: float = 1.15  # while the shortfall is nearly everything
    rises: tuple[float, float] = (1.015, 1.04)
    fall: float = 0.985  # while the beliefs are frozen
    undecided_share: float = 0.97  # of the primary items: a shortfall that is nearly everything
    frozen_share: float = 0.005  # of the primary items: a shortfall that counts as frozen
    frozen_items: int = 4  # a shortfall that always does, about that of one missing option
    least_reinforcement: float = 0.3  # below 1 it pushes against the beliefs, and undoes choices
    most_reinforcement: float = 300.0  # a run that passes it is stuck, and starts again


def decimation(task: Task) -> Search:
    if (form := task.cover) is None or form.cover.multiplicities is not None:
        return gave_up("decimation needs an exact-cover problem without multiplicities")
    cover, entries = form.cover, len(form.cover.item)
    if not 0 < entries <= min(_MOST_ENTRIES, _MOST_ITEMS_IN_AN_OPTION * cover.options):
        return gave_up("decimation needs a cover with short options, and not too many")
    task.deadline.check()
    incidence, rng = Incidence.of(cover), Random(task.seed)
    if incidence.leaves_an_item_bare:
        return gave_up("decimation cannot cover an item that is in no option")

    seconds_for_a_look = entries * SWEEPS_IN_A_LOOK * _SECONDS_FOR_AN_ENTRY
    choices = len(task.structure.with_exactly_one.exactly_one)  # not the items for clauses
    patience = _LEAST_LOOKS + int((choices / _FEW_CHOICES) ** _PATIENCE_EXPONENT)
    seconds = min(max(_ROUND, _LOOKS_IN_A_ROUND * seconds_for_a_look), _LONGEST_ROUND)
    looks = min(1 + int(seconds / seconds_for_a_look), patience)
    swarms: list[Swarm] = []
    for done in range(0, patience, looks):
        while len(swarms) < (1 if done < _LOOKS_ALONE else _SWARMS):
            swarms.append(Swarm(incidence, Tuning(), rng))
            task.deadline.check()
        for chosen in in_threads(methodcaller("run", looks), swarms, task.free_cores):
            if chosen is not None:
                return found_model(form.true_variables(chosen))
        yield len(swarms) * looks * seconds_for_a_look
    return gave_up("decimation found no model")
