"""The student with no teacher: it colours a graph, or shows that it can't be done, by l1.

Each connected part of the graph's heart is a problem of its own. The cheap bounds come first.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array, distinct
from satl0.base.wording import counted
from satl0.colouring import splitting
from satl0.colouring.diving import dive
from satl0.colouring.guessing import large_clique
from satl0.colouring.lessons import Lessons, Student
from satl0.colouring.peeling import Peeling, connected_parts
from satl0.colouring.refutation import Refutation
from satl0.colouring.tiling import tile
from satl0.colouring.weighing import Bound
from satl0.formula.graph import Graph
from satl0.runtime.turns import Turns, side_by_side

_MOST_VERTICES = 2000  # of a part; a larger one is only searched for a clique, among so many
_MOST_ENTRIES = 50_000  # vertices times a piece's size; beyond it, l1 takes minutes


class Outcome(NamedTuple):
    """A colouring, a refutation or neither, and what people are told about it."""

    result: Array | Refutation | None
    sentences: tuple[str, ...]


class Pieces:
    """It is asked about `least` colours or more, and what it learns serves every question."""

    def __init__(self, peeling: Peeling, least: int, rng: Generator) -> None:
        self._peeling, self._student = peeling, Student(rng)
        heart = peeling.heart(least)
        # With no heart the graph is easy, but then l1 should still be what colours it.
        self._heart = heart if len(heart) else peeling.heart(1)
        parts = connected_parts(peeling.graph.among(self._heart))
        self._parts = [_Part(self._heart[each], graph, self._student) for each, graph in parts]

    @property
    def learnt(self) -> int:
        return self._student.pieces_learnt

    @property
    def l1(self) -> float | None:
        """The latest value. A graph's is the largest of its parts'."""
        return max((part.l1 for part in self._parts if part.l1 is not None), default=None)

    @property
    def clique(self) -> Array:
        """The largest so far."""
        cliques = (part.vertices[part.clique] for part in self._parts if part.clique is not None)
        return max(cliques, key=len, default=np.zeros(0, int))

    def search(self, least: int, most: int) -> Turns[Outcome]:
        """Refute some number of colours from `least` to `most`, or colour with `most` at most."""
        searches = (part.search(least, most) for part in self._parts)
        outcomes = yield from side_by_side(searches, lambda it: isinstance(it.result, Refutation))
        learnt = f"learnt {counted(self.learnt, 'pieces')}"
        if outcomes and isinstance(outcomes[-1].result, Refutation):
            first, *others = outcomes[-1].sentences
            return Outcome(outcomes[-1].result, (f"{learnt}; {first}", *others))
        for outcome in outcomes:
            if outcome.result is None:
                return outcome
        vertices = np.concatenate([self._heart[:0], *(part.vertices for part in self._parts)])
        colours = np.concatenate([self._heart[:0], *(part.colouring for part in self._parts)])
        used = sum(len(set(part.colouring.tolist())) for part in self._parts)
        remarks = (remark for outcome in outcomes for remark in outcome.sentences)
        sentence = f"{learnt}; the l1 value is {self.l1 or 0:.2f}; the colouring uses {used:,}"
        return Outcome(
            self._peeling.completed(vertices, colours), (sentence, *dict.fromkeys(remarks))
        )


class _Part:
    """`vertices` are its names in the whole graph. They are in the order of the heart."""

    def __init__(self, vertices: Array, graph: Graph, student: Student) -> None:
        self.vertices, self._graph, self._student = vertices, graph, student
        self.clique: Array | None = None
        self.colouring = np.zeros(0, int)  # the best so far, if any
        self._lessons: Lessons | None = None

    @property
    def l1(self) -> float | None:
        return self._lessons.value if self._lessons else None

    def search(self, least: int, most: int) -> Turns[Outcome]:
        if len(self.colouring) and self.colouring.max() < most:
            return Outcome(self.colouring, ())
        outcome = (yield from self._by_a_clique(least, most)) or (
            yield from self._by_l1(least, most)
        )
        if isinstance(outcome.result, Refutation):
            return outcome._replace(result=outcome.result.renamed(self.vertices))
        if outcome.result is not None:
            self.colouring = np.unique(outcome.result, return_inverse=True)[1]
            if self._lessons:
                self._lessons.rest()
        return outcome

    def _by_a_clique(self, least: int, most: int) -> Turns[Outcome | None]:
        if self.clique is None:
            innermost = np.arange(min(self._graph.vertices, _MOST_VERTICES))
            among = distinct(np.append(innermost, self._graph.edges[0]))  # an edge is a clique too
            adjacent = self._graph.among(among).matrix()
            self.clique = among[(yield from large_clique(adjacent, self._student.rng))]
        if (size := min(len(self.clique), most + 1)) <= least:
            return None
        bound = Bound(size - 1, self.clique[:size], np.ones(size, int), np.zeros(1, int))
        sentence = f"the l1 value is at least {size}, since {size} vertices are all neighbours"
        return Outcome(Refutation(bound.colours, [bound]), (sentence,))

    def _by_l1(self, least: int, most: int) -> Turns[Outcome]:
        vertices = self._graph.vertices
        if self._lessons is None and vertices <= _MOST_VERTICES:
            self._lessons = yield from Lessons.begin(self._graph.matrix(), self._student)
        lessons = self._lessons
        if not lessons or vertices * lessons.largest > _MOST_ENTRIES:
            return Outcome(None, ("the graph or its pieces are too large for l1",))
        if bound := (yield from lessons.refute(least, most)):
            return Outcome(Refutation(bound.colours, [bound]), _about_weights(bound, lessons))
        searches = [_diving(lessons, most)]
        if splitting.is_worth_trying(lessons, least):
            searches.append(_splitting(lessons, least))
        if vertices == most * lessons.largest:
            searches.append(_tiling(lessons, lessons.largest))
        *_, outcome = yield from side_by_side(searches, lambda it: it.result is not None)
        if outcome.result is None:
            return Outcome(None, ("l1 found no colouring, and no bound with a short enough proof",))
        return outcome


def _diving(lessons: Lessons, colours: int) -> Turns[Outcome]:
    return Outcome((yield from dive(lessons, colours)), ())


def _splitting(lessons: Lessons, colours: int) -> Turns[Outcome]:
    result = yield from splitting.split(lessons, colours)
    return Outcome(result, _about_cases(result, lessons) if isinstance(result, Refutation) else ())


def _tiling(lessons: Lessons, size: int) -> Turns[Outcome]:
    sentence = (
        f"all classes need {size} vertices, and an exact-cover search chose among such pieces"
    )
    return Outcome((yield from tile(lessons.adjacent, size)), (sentence,))


def _about_weights(bound: Bound, lessons: Lessons) -> tuple[str, ...]:
    """The lessons' own weights are a guess, so this tells only what the bound proves."""
    whole = int(bound.weights.sum())
    value = "" if lessons.value is None else f"{lessons.value:.2f} over them, and "
    return (
        f"the l1 value is {value}above {bound.colours} over all pieces",
        f"{len(bound.vertices):,} vertices weigh {whole:,} together, "
        f"and no piece weighs more than {(whole - 1) // bound.colours:,}",
    )


def _about_cases(refutation: Refutation, lessons: Lessons) -> tuple[str, ...]:
    cases = sum(isinstance(case, Bound) for case in refutation.cases)
    return (
        f"the l1 value is {lessons.value:.2f} over them, "
        f"and above {refutation.colours} in each of {counted(cases, 'cases')}",
    )
