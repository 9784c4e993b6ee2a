"""Assemble a colouring: take the piece that l1 favours most, and solve the rest in the same way."""

import numpy as np

from satl0.algebra.covering import Solution
from satl0.base.arrays import Array
from satl0.colouring.lessons import TOLERANCE, Lessons
from satl0.colouring.peeling import NO_COLOUR
from satl0.runtime.turns import Turns

_NEARLY_WHOLE = 0.95  # all pieces with so large a z are taken at once
_CLOSE_ENOUGH = 0.1  # of the l1 value to its lower bound; the last lessons are slow and gain little
_NOISE = 0.2  # relative to z, so that one dive differs from the last
_DIVES_FOR_A_VERTEX = 10


def dive(root: Lessons, colours: int) -> Turns[Array | None]:
    """A colour for each vertex. It dives again and again, but not for ever."""
    for number in range(_DIVES_FOR_A_VERTEX * len(root.adjacent)):
        if (yield from _learnt(root, colours)).value > colours + TOLERANCE:
            break
        if (colouring := (yield from _one_dive(root, colours, _NOISE * bool(number)))) is not None:
            return colouring
    return None


def _one_dive(root: Lessons, colours: int, noise: float) -> Turns[Array | None]:
    lessons, colouring, used = root, np.full(len(root.adjacent), NO_COLOUR), 0
    while (solution := (yield from _learnt(lessons, colours - used))).value < (
        colours - used + TOLERANCE
    ):
        z = solution.z
        taken = lessons.pieces[z > TOLERANCE]
        if len(taken) > colours - used:
            favourite = np.argmax(z * np.exp(root.student.rng.normal(0, noise, len(z))))
            taken = lessons.pieces[z > _NEARLY_WHOLE if z.max() > _NEARLY_WHOLE else [favourite]]
        left, is_taken = np.flatnonzero(colouring == NO_COLOUR), taken.sum(axis=0) > 0
        colouring[left[is_taken]] = used + taken[:, is_taken].argmax(axis=0)
        if (used := used + len(taken)) > colours:
            return None
        if is_taken.all():
            return colouring
        rest = lessons.adjacent[np.ix_(~is_taken, ~is_taken)]
        known = lessons.knowledge(solution).among(~is_taken)
        lessons = yield from Lessons.begin(rest, root.student, known)
    return None


def _learnt(lessons: Lessons, colours: int) -> Turns[Solution]:
    """Learn until the pieces in use are few enough, or more lessons wouldn't change the outlook."""
    while True:
        solution, bound = (yield from lessons.solution()), lessons.weights.sum()
        is_enough = np.count_nonzero(solution.z > TOLERANCE) <= colours
        is_close = solution.value < min(bound + _CLOSE_ENOUGH, colours + TOLERANCE)
        is_hopeless = bound > colours + TOLERANCE and solution.value < bound + _CLOSE_ENOUGH
        if lessons.is_learnt or is_enough or is_close or is_hopeless:
            return solution
        yield from lessons.learn()
