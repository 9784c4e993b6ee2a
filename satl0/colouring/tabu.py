"""Tabu search for a colouring. Three kinds take turns, since each fails where another is quick.

It is usually the first to find a colouring, but never refutes. It uses no l1, so it is also the
control that shows what `pieces.py` adds. `tabu_kernel.pyx` describes the kinds.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.colouring.peeling import NO_COLOUR, Peeling
from satl0.colouring.tabu_kernel import Recolourer
from satl0.runtime.background import running
from satl0.runtime.cores import in_threads
from satl0.runtime.turns import SLICE, Turns

_WORK_IN_A_SLICE = 25_000_000
# A choice is a vertex with a colour. The work allowed follows their number, so that a small graph
# gets short turns and is given up soon.
_WORK_FOR_A_CHOICE = 3000  # in a slice
_WORK_BEFORE_GIVING_UP = 1000  # times the cube of the choices
_MOST_CHOICES = 40_000_000  # their tables take 1 GB; with more there is no search


class Kind(NamedTuple):
    name: str
    is_partial: bool
    learns_weights: bool
    tenure_for_a_fault: float


KINDS = (
    Kind("TabuCol", False, False, 0.6),  # for random graphs; the tenure is Galinier and Hao's
    Kind("PartialCol", True, False, 1.0),  # for graphs with a hidden colouring
    Kind("PartialCol with weights", True, True, 0.0),  # for graphs with large cliques
)


class Recoloured(NamedTuple):
    colouring: Array
    sentence: str

    @property
    def colours(self) -> int:
        return int(self.colouring.max(initial=-1)) + 1


class Tabu:
    """A search that can be paused. `start` is a colouring with too many colours, if any."""

    def __init__(
        self, peeling: Peeling, colours: int, rng: Generator, start: Array | None = None
    ) -> None:
        self.colours, self._peeling, self._rng, self._start = colours, peeling, rng, start
        self._heart = peeling.heart(colours)
        choices = len(self._heart) * colours
        self._work = min(_WORK_FOR_A_CHOICE * (choices + 1), _WORK_IN_A_SLICE)
        self._work_left = _WORK_BEFORE_GIVING_UP * (choices + 1) ** 3 * (choices <= _MOST_CHOICES)
        self._runs: dict[Kind, Recolourer] = {}

    def search(self, free_cores: Callable[[], int]) -> Turns[Recoloured | None]:
        """With a second core it works while others have their turns. That changes no result."""
        seconds = len(KINDS) * SLICE * self._work / _WORK_IN_A_SLICE
        while self._work_left > 0 and not self._coloured():
            self._start_runs()
            self._work_left -= self._work
            if (cores := free_cores()) > 1 and self._work == _WORK_IN_A_SLICE:
                with running(lambda: self._one_slice(cores), cancel=lambda: None) as call:
                    try:
                        yield seconds
                    finally:
                        call.result()
            else:
                self._one_slice(1)
                yield seconds
        return self._coloured()

    def _one_slice(self, cores: int) -> None:
        in_threads(lambda run: run.run(self._work), list(self._runs.values()), cores)

    def _coloured(self) -> Recoloured | None:
        for kind, run in self._runs.items():
            if run.is_coloured:
                colouring = self._peeling.completed(self._heart, run.colouring)
                if not len(self._heart):
                    return Recoloured(colouring, "in the right order, no vertex needed a search")
                return Recoloured(colouring, f"the tabu search that answered is {kind.name}")
        return None

    def _start_runs(self) -> None:
        if wanted := [
            kind for kind in KINDS if kind not in self._runs or self._runs[kind].is_spent
        ]:
            neighbours, given = self._peeling.neighbours_in_heart(self.colours), self._given()
            for kind in wanted:
                seed = int(self._rng.integers(2**63))
                self._runs[kind] = Recolourer(*neighbours, self.colours, given, seed, *kind[1:])

    def _given(self) -> Array:
        """The largest classes of the start."""
        if self._start is None:
            return np.full(len(self._heart), NO_COLOUR)
        colouring = self._start[self._heart]
        rank = np.argsort(np.argsort(-np.bincount(colouring), kind="stable"))[colouring]
        return np.where(rank < self.colours, rank, NO_COLOUR)
