"""The engines for colourings, as they race on a graph with no formula in between.

Their findings are about the graph's CNF, which only CDCL has to build. `pieces` and `tabu` keep
their state from one race to the next, and CDCL starts afresh in each.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from satl0.base.arrays import Array
from satl0.engines.table import ENGINES
from satl0.formula.graph import Graph, colour_variable
from satl0.proof.finding import Finding, found_model, gave_up, refuted
from satl0.reduction.colouring import colouring_cnf
from satl0.runtime.loading import load
from satl0.runtime.turns import Turns, limited
from satl0.schedule import policy
from satl0.schedule.engine import Engine
from satl0.schedule.task import Search, Task

if TYPE_CHECKING:  # these need the compiled kernels
    from satl0.colouring.peeling import Peeling
    from satl0.colouring.pieces import Pieces
    from satl0.colouring.tabu import Recoloured, Tabu

NAMES = ("pieces", "tabu", "cdcl")
_MOST_LITERALS = 10_000_000  # for CDCL, which then takes about 1 GB


class Contenders:
    """A race asks for a colouring with `most` colours, or a refutation of `least` to `most`.

    `start` is a colouring with too many colours, for tabu search to start from. The vertices of
    `clique` are given the colours 0, 1, ... in CDCL's latest formula.
    """

    def __init__(self, graph: Graph, after_a_solve: Callable[[], None]) -> None:
        self._graph, self._after_a_solve = graph, after_a_solve
        self.student: Pieces | None = None
        self._search: Tabu | None = None
        self._recoloured: Recoloured | None = None  # its best, which may not be reported yet
        self.least = self.most = 0
        self.start: Array | None = None
        self.clique = np.zeros(0, int)

    def engines(self, *names: str) -> list[Engine]:
        homes = {"pieces": self._pieces, "tabu": self._tabu, "cdcl": self._cdcl}
        return [ENGINES[name].insisting()._replace(home=homes[name]) for name in names]

    def greedy_colouring(self) -> Array:
        """Without the kernels, the poorest of all: a colour for each vertex."""
        if ENGINES["tabu"].missing:
            return np.arange(self._graph.vertices)
        return self._peeling.greedy_colouring()

    def colouring_in(self, true_variables: Array) -> Array:
        """A model may give a vertex several colours, and any of them will do."""
        vertices, colours = np.divmod(true_variables - 1, self.most)
        colouring = np.zeros(self._graph.vertices, int)
        colouring[vertices] = colours
        return colouring

    @cached_property
    def _peeling(self) -> "Peeling":
        return load("satl0.colouring.peeling:Peeling")(self._graph)

    def _pieces(self, task: Task) -> Search:
        from satl0.colouring.pieces import Pieces
        from satl0.colouring.refutation import Refutation

        if self.student is None:
            self.student = Pieces(self._peeling, self.least, task.rng(), self._after_a_solve)
        result, sentences = yield from self.student.search(self.least, self.most)
        if result is None:
            return gave_up(sentences[0])
        if not isinstance(result, Refutation):
            return self._model(result, sentences)
        colours = result.colours
        certificate = result.certificate(
            self._graph.vertices,
            lambda named: colour_variable(named[:, None], np.arange(colours), colours),
        )
        return refuted(certificate)._replace(seen=sentences)

    def _tabu(self, task: Task) -> Search:
        if not (self._recoloured and self._recoloured.colours <= self.most):
            if not (yield from self._recolour(self.most, self.start, task)):
                return gave_up("tabu search found no colouring")
            # Each colouring that is reported costs a check. So first look for a better one, for
            # about as long as that check would take.
            yield from limited(self._descend(task), policy.LOOK * self._graph.edges.size)
        assert self._recoloured
        return self._model(self._recoloured.colouring, (self._recoloured.sentence,))

    def _descend(self, task: Task) -> Turns[None]:
        while self._recoloured and self._recoloured.colours > self.least:
            colours, start = self._recoloured.colours - 1, self._recoloured.colouring
            if not (yield from self._recolour(colours, start, task)):
                return

    def _recolour(self, colours: int, start: Array | None, task: Task) -> Turns[bool]:
        from satl0.colouring.tabu import Tabu

        if self._search is None or self._search.colours != colours:
            self._search = Tabu(self._peeling, colours, task.rng(), start)
        found = yield from self._search.search(lambda: task.free_cores)
        self._recoloured = found or self._recoloured
        return found is not None

    def _cdcl(self, task: Task) -> Search:
        literals = self.most * (self._graph.vertices + 2 * len(self._graph.edges))
        if literals > _MOST_LITERALS:
            return gave_up("the graph's CNF is too large for CDCL")
        # CDCL waits before it builds its formula. Most races end sooner, and in the others `pieces`
        # has time to find a clique.
        yield policy.START + policy.LOOK * literals
        # A clique's vertices all differ, so fixing their colours spares CDCL the permutations.
        self.clique = self.student.clique[: self.most] if self.student else self.clique
        given = colour_variable(self.clique, np.arange(len(self.clique)), self.most)
        formula = colouring_cnf(self._graph, self.most).assuming(given.tolist())
        return (yield from ENGINES["cdcl"].start(replace(task, formula=formula)))

    def _model(self, colouring: Array, sentences: tuple[str, ...]) -> Finding:
        true = colour_variable(np.arange(self._graph.vertices), colouring, self.most)
        return found_model(true)._replace(seen=sentences)
