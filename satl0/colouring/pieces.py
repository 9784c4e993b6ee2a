"""The student with no teacher: it colours a graph, or shows that it can't be done, by l1.

A *piece* is a set of vertices of which no two are neighbours, so it can be a colour class. With a
piece in each column of X, a colouring with k colours is a z with k ones and X z >= 1. The student
looks for a sparse z as the paper does:

    minimise ||z||_1 subject to X z >= 1 and z >= 0.

That least norm is the *l1 value*, known elsewhere as the fractional chromatic number. There are far
too many pieces to list, so the student learns those that it needs. For each question:

1. `peeling.py` sets the easy vertices aside. Each connected part of the rest is a problem of its
   own, which `part.py` takes through the other steps.
2. `cliques.py` tries the bounds that need no linear program.
3. `lessons.py` solves the l1 problem, and learns the pieces that its dual asks for.
4. `weighing.py` turns the dual into a proof, if the l1 value is above k.
5. Otherwise `diving.py` assembles a colouring. `splitting.py` and `tiling.py` take turns with it.

The student is never handed a colouring or a class by tabu search, so its answers are its own. It
does best on dense graphs. A sparse graph has large pieces, and is better left to CDCL.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.base.wording import counted
from satl0.colouring.lessons import Course
from satl0.colouring.part import Part, Report
from satl0.colouring.peeling import Peeling, connected_parts
from satl0.colouring.refutation import Refutation
from satl0.runtime.turns import Turns, side_by_side


class Pieces:
    """It is asked about `least` colours or more, and what it learns serves every question.

    The graph must have an edge.
    """

    def __init__(
        self,
        peeling: Peeling,
        least: int,
        rng: Generator,
        after_a_solve: Callable[[], object] = lambda: None,
    ) -> None:
        self._peeling, self._course = peeling, Course(rng, after_a_solve)
        heart = peeling.heart(least)
        if not len(heart):  # the graph is easy, but l1 should still be what colours it
            heart = peeling.heart(1)
        parts = connected_parts(peeling.graph.among(heart))
        self._parts = [Part(heart[vertices], graph, self._course) for vertices, graph in parts]

    @property
    def learnt(self) -> int:
        return self._course.pieces_learnt

    @property
    def l1(self) -> float | None:
        """The latest value. A graph's is the largest of its parts'."""
        return max((part.l1 for part in self._parts if part.l1 is not None), default=None)

    @property
    def clique(self) -> Array:
        """The largest so far."""
        return max((part.vertices[part.cliques.largest] for part in self._parts), key=len)

    def search(self, least: int, most: int) -> Turns[Report]:
        """Refute some number of colours from `least` to `most`, or colour with up to `most`."""
        searches = (part.search(least, most) for part in self._parts)
        reports = yield from side_by_side(searches, lambda it: isinstance(it.result, Refutation))
        learnt = f"learnt {counted(self.learnt, 'pieces')}"
        if isinstance(reports[-1].result, Refutation):
            first, *others = reports[-1].sentences
            return Report(reports[-1].result, (f"{learnt}; {first}", *others))
        for report in reports:
            if report.result is None:
                return report
        vertices = np.concatenate([part.vertices for part in self._parts])
        colours = np.concatenate([part.colouring for part in self._parts])
        used = counted(sum(int(part.colouring.max()) + 1 for part in self._parts), "pieces")
        sentences = [f"{learnt}; the l1 value is {self.l1:.2f}; the answer uses {used}"]
        sentences += dict.fromkeys(sentence for each in reports for sentence in each.sentences)
        if len(self._parts) > 1:
            sentences.append(
                f"the pieces are in {len(self._parts):,} parts, which share the colours"
            )
        if easy := self._peeling.graph.vertices - len(vertices):
            left_out = counted(easy, "vertices", "vertex")
            sentences.append(f"that leaves out {left_out} with few neighbours, coloured last")
        return Report(self._peeling.completed(vertices, colours), tuple(sentences))
