"""Assemble a colouring: take the piece that l1 favours most, and solve the rest in the same way.

That is a dive. It fails when the l1 value of the rest is above the colours that are left. The next
dive then starts from some of the classes of one that went deep.
"""

import numpy as np
from numpy.random import Generator

from satl0.algebra.covering import Solution
from satl0.base.arrays import Array
from satl0.colouring.lessons import TOLERANCE, Lessons
from satl0.colouring.peeling import NO_COLOUR
from satl0.runtime.turns import Turns

_NEARLY_WHOLE = 0.95  # all pieces with so large a z are taken at once
# Learning stops once the l1 value is this near its lower bound. The last rounds gain little.
_CLOSE_ENOUGH = 0.3
_SHARE_LEFT = 0.8  # of the vertices, below which a new and smaller linear program is quicker
_SHARE_KEPT = 0.4  # the chance that a class of the deep dive is kept for the next one
_NOISE = 0.2  # relative to z, so that one dive differs from the last
_DIVES_FOR_A_VERTEX = 10  # the search gives up after so many dives for each vertex


def dive(root: Lessons, colours: int) -> Turns[Array | None]:
    """A colour for each vertex; or None, if the l1 value is too high or all dives fail."""
    deep, rng = np.full(len(root.adjacent), NO_COLOUR), root.course.rng
    for number in range(_DIVES_FOR_A_VERTEX * len(deep)):
        if (yield from _learnt(root, colours)).value > colours + TOLERANCE:
            break
        colouring = _some_classes(deep, rng)
        yield from _one_dive(root, colouring, colours, _NOISE if number else 0)
        if NO_COLOUR not in colouring:
            return colouring
        # One class fewer will do, or else all later dives might start from a single lucky one.
        if colouring.max() >= deep.max() - 1:
            deep = colouring
    return None


def _some_classes(colouring: Array, rng: Generator) -> Array:
    kept = np.flatnonzero(rng.random(colouring.max() + 1) < _SHARE_KEPT)
    return np.where(np.isin(colouring, kept), np.searchsorted(kept, colouring), NO_COLOUR)


def _one_dive(root: Lessons, colouring: Array, colours: int, noise: float) -> Turns[None]:
    """Add classes to the `colouring` for as long as the rest could fit."""
    lessons, solution = root, (yield from root.solution())
    names = np.arange(len(colouring))  # of the lessons' vertices
    while (is_left := colouring[names] == NO_COLOUR).any():
        if lessons is not root and is_left.mean() > _SHARE_LEFT:
            lessons.leave_out(~is_left)
        elif not is_left.all():
            names, rest = names[is_left], lessons.adjacent[np.ix_(is_left, is_left)]
            known = lessons.knowledge(solution).among(is_left)
            lessons = yield from Lessons.begin(rest, root.course, known)
        used = colouring.max() + 1
        solution = yield from _learnt(lessons, colours - used)
        taken = lessons.pieces[_favourites(solution.z, colours - used, noise, root.course.rng)]
        if solution.value > colours - used + TOLERANCE or len(taken) > colours - used:
            return
        is_taken = taken.any(axis=0) & (colouring[names] == NO_COLOUR)
        colouring[names[is_taken]] = used + taken[:, is_taken].argmax(axis=0)


def _favourites(z: Array, spare_colours: int, noise: float, rng: Generator) -> Array:
    if len(in_use := np.flatnonzero(z > TOLERANCE)) <= spare_colours:
        return in_use
    if z.max() > _NEARLY_WHOLE:
        return np.flatnonzero(z > _NEARLY_WHOLE)
    return np.argmax(z * np.exp(rng.normal(0, noise, len(z))), keepdims=True)


def _learnt(lessons: Lessons, colours: int) -> Turns[Solution]:
    """Learn until the pieces in use fit the colours, or the l1 value is known well enough."""
    while True:
        solution, bound = (yield from lessons.solution()), lessons.weights.sum()
        is_enough = np.count_nonzero(solution.z > TOLERANCE) <= colours
        is_undecided = bound < colours + TOLERANCE < solution.value
        is_close = solution.value < bound + _CLOSE_ENOUGH and not is_undecided
        if lessons.is_learnt or is_enough or is_close:
            return solution
        yield from lessons.learn()
