"""All that is tried on one connected part of a graph. The cheap bounds come first."""

from typing import NamedTuple

import numpy as np

from satl0.algebra.covering import Unsolved
from satl0.base.arrays import Array
from satl0.base.wording import counted
from satl0.colouring import splitting
from satl0.colouring.cliques import CliqueSearch, odd_cycle_bound
from satl0.colouring.diving import dive
from satl0.colouring.lessons import Course, Lessons
from satl0.colouring.refutation import Refutation
from satl0.colouring.tiling import tile
from satl0.colouring.weighing import WeightBound
from satl0.formula.graph import Graph
from satl0.runtime.turns import Turns, side_by_side

# Beyond either of these, l1 takes minutes, so the part gets only the bounds of `cliques.py`. The
# second limits the vertices times the size of the largest piece, which is high in a sparse graph.
_MOST_VERTICES = 2000
_MOST_VERTICES_TIMES_A_PIECE = 50_000


class Report(NamedTuple):
    """A colouring, a refutation or neither, and what people are told about it."""

    result: Array | Refutation | None
    sentences: tuple[str, ...] = ()


class Part:
    """`vertices` are its numbers in the whole graph, in the order of `Peeling.heart`."""

    def __init__(self, vertices: Array, graph: Graph, course: Course) -> None:
        self.vertices, self._graph, self._course = vertices, graph, course
        self.cliques = CliqueSearch(graph, course.rng)
        self.colouring = np.zeros(0, int)  # the best so far, if any
        self._lessons: Lessons | None = None

    @property
    def l1(self) -> float | None:
        return self._lessons.value if self._lessons else None

    def search(self, least: int, most: int) -> Turns[Report]:
        """Refute some number of colours from `least` to `most`, or colour with up to `most`."""
        if len(self.colouring) and self.colouring.max() < most:
            return Report(self.colouring)
        report = yield from self._search(least, most)
        if isinstance(report.result, Refutation):
            return report._replace(result=report.result.renamed(self.vertices))
        if report.result is not None and self._lessons:
            self.colouring = np.unique(report.result, return_inverse=True)[1]
            self._lessons.rest()
        return report

    def _search(self, least: int, most: int) -> Turns[Report]:
        yield from self.cliques.search(enough=most + 1)
        if (clique := self.cliques.bound(most)).colours >= least:
            size = len(clique.vertices)
            return _by(
                clique, f"the l1 value is at least {size}: so many vertices are all neighbours"
            )
        if least == 2 and (cycle := odd_cycle_bound(self._graph)):
            return _by(
                cycle, f"the l1 value is above 2: a cycle has {len(cycle.vertices):,} vertices"
            )
        vertices = self._graph.vertices
        if self._lessons is None and vertices <= _MOST_VERTICES:
            self._lessons = yield from Lessons.begin(self._graph.matrix(), self._course)
        if not self._lessons or vertices * self._lessons.largest > _MOST_VERTICES_TIMES_A_PIECE:
            return Report(None, ("the graph or its pieces are too large for l1",))
        try:
            return (yield from _by_l1(self._lessons, least, most))
        except (Unsolved, ImportError) as error:  # other engines may still answer
            return Report(None, (f"the l1 problem could not be solved: {error}",))


def _by_l1(lessons: Lessons, least: int, most: int) -> Turns[Report]:
    if bound := (yield from lessons.refute(least, most)):
        return _by(bound, *_about_weights(bound, lessons))
    searches = [_diving(lessons, most)]
    if splitting.is_worth_trying(lessons, least):
        searches.append(_splitting(lessons, least))
    if len(lessons.adjacent) == most * lessons.largest:
        searches.append(_tiling(lessons, lessons.largest))
    *_, report = yield from side_by_side(searches, lambda it: it.result is not None)
    if report.result is None:
        return Report(None, ("l1 found no colouring, and no bound with a short enough proof",))
    return report


def _by(bound: WeightBound, *sentences: str) -> Report:
    return Report(Refutation(bound.colours, [bound]), sentences)


def _about_weights(bound: WeightBound, lessons: Lessons) -> tuple[str, str]:
    """The lessons' own weights are a guess, so this tells only what the bound proves."""
    whole = int(bound.weights.sum())
    value = "" if lessons.value is None else f"{lessons.value:.2f} over them, and "
    return (
        f"the l1 value is {value}above {bound.colours} over all pieces",
        f"{len(bound.vertices):,} vertices weigh {whole:,} together, "
        f"and no piece weighs more than {(whole - 1) // bound.colours:,}",
    )


def _diving(lessons: Lessons, colours: int) -> Turns[Report]:
    return Report((yield from dive(lessons, colours)), ("l1 chose each of those pieces",))


def _splitting(lessons: Lessons, colours: int) -> Turns[Report]:
    result = yield from splitting.split(lessons, colours)
    if not isinstance(result, Refutation):
        return Report(result, ("l1 chose those pieces, after any splits on pairs of vertices",))
    cases = counted(sum(isinstance(case, WeightBound) for case in result.cases), "cases")
    value = f"{lessons.value:.2f} over them"
    return Report(result, (f"the l1 value is {value}, and above {colours} in each of {cases}",))


def _tiling(lessons: Lessons, size: int) -> Turns[Report]:
    sentence = f"an exact-cover search, and not l1, chose among all pieces of {size} vertices"
    return Report((yield from tile(lessons.adjacent, size)), (sentence,))
