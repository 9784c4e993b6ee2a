"""How much time an engine gets, and the tuned numbers by which that is decided.

CDCL starts first and runs throughout. Each of satl0's own engines looks at a few features of the
formula, and gives a `Promise`; `engines/table.py` has the rule of each. There are three kinds:

- A *favourite* works at full speed at once, and gets the core of the second CDCL solver.
- A *brief* engine works at full speed after START, beside both solvers.
- A *long shot* gets SHARE of the time after START, or all of a core that would be idle.

All seconds are on the race's clock, which counts the work that engines announce: see turn_order.py.
The command line reads this module, so it must not import a numerical library.
"""

import math
from typing import NamedTuple

# Seconds that CDCL and the favourites have to themselves; easy formulas end by then. It is also the
# first head start of a rival, and the length of each try for a certificate after an UNSAT.
START = 0.2
LOOK = 2e-6  # seconds for each literal, to look at a formula first, or to encode it as CNF
SHARE = 0.05  # of the time, for a long shot, and for an engine that has used up its lead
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
    """A favourite whose lead grows exponentially with the formula's size.

    This is for random formulas and colourings, on which CDCL's time grows in the same way.
    """
    return Promise(START * (2 ** min(literals / DOUBLING, 100) - 1), is_favourite=True)


def quick_to_set_up(literals: int) -> Promise:
    """A long shot with a lead just long enough to set itself up, since that costs so little."""
    return Promise(LOOK * literals)
