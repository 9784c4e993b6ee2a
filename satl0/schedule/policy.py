"""How much time an engine gets, and every tuned number of the schedule: see docs/engines.md.

All seconds are on the race's one clock, which counts the work that engines announce. The command
line reads this module, so it must not import a numerical library.
"""

import math
from typing import NamedTuple

START = 0.2  # seconds that CDCL and the favourites have to themselves; easy formulas end by then
LOOK = 2e-6  # seconds for each literal, that a first look at a formula or its encoding takes
SHARE = 0.05  # of the time, for an engine that has used up its lead
SHARED_LEAD = 5.0  # seconds: the longest lead where the engines and CDCL have only one core
MOST = 0.7  # of a formula: the share that makes it one of XORs, of pairs, of equations or a cover
NEARLY_ALL = 0.9  # of the constraints have one width in a random formula, and fewer in a circuit
PINNED = 0.8  # equations for each of their variables, from which algebra beats search
COUNTED = 1 / 3  # of the literals: the share in rows with larger bounds that makes a roster
DOUBLING = 2000  # literals of a random formula or a colouring that double a local search's lead


class Promise(NamedTuple):
    """What an engine expects of a formula. It works at full speed for `lead` seconds.

    A favourite starts at once, and CDCL leaves it a core while its lead lasts.
    """

    lead: float
    is_favourite: bool = False

    def time_for(self, work: float) -> float:
        """By when the engine may have done so many seconds of work."""
        in_lead = min(work, self.lead)
        return (0.0 if self.is_favourite else START) + in_lead + (work - in_lead) / SHARE

    def on_a_shared_core(self) -> "Promise":
        return self._replace(lead=min(self.lead, SHARED_LEAD))


FAVOURITE = Promise(math.inf, is_favourite=True)  # the formula is of the engine's own kind
BRIEF = Promise(math.inf)  # for an engine that gives up soon where it sees nothing
LONG_SHOT = Promise(0.0)


def growing_lead(literals: int) -> Promise:
    """A favourite for a while. CDCL's time on such formulas grows exponentially, so this may."""
    return Promise(START * (2 ** min(literals / DOUBLING, 100) - 1), is_favourite=True)


def quick_to_set_up(literals: int) -> Promise:
    """A long shot whose first look costs so little that it needn't wait to earn it."""
    return Promise(LOOK * literals)
