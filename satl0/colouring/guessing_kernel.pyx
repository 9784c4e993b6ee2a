# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Guess heavy pieces by tabu search. A piece is a set of vertices of which no two are neighbours.

A step pushes the vertex that gains most into the piece, and its neighbours out. These may not come
back for a few steps.
"""

cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t, uint64_t

from satl0.colouring.random_bits cimport below

import numpy as np

cdef enum:
    BARRED = 1 << 30  # taken off the gain of a vertex that may not enter; no piece weighs as much
    LEAST_TENURE = 3
    TENURES = 8
    WHEEL = 16  # more than the longest tenure


@cython.final
cdef class Guesser:
    """`adjacent` is a square matrix of bools."""

    cdef int32_t n, size
    cdef const uint8_t[:, ::1] adjacent
    cdef const int32_t[::1] weights
    cdef int32_t[::1] gain  # a vertex's weight, less that of its neighbours in the piece
    cdef int32_t[::1] members, next_freed
    cdef int32_t[WHEEL] first_freed  # a list for each coming step, of vertices whose bar ends then
    cdef uint64_t state

    def __init__(self, adjacent, uint64_t seed):
        self.adjacent, self.n, self.state = adjacent.view(np.uint8), len(adjacent), seed
        self.gain, self.members, self.next_freed = np.zeros((3, self.n), np.int32)

    def improve(self, pieces, const int32_t[::1] weights, int32_t steps):
        """Replace each piece, a row of bools, by the heaviest that a search from it meets."""
        cdef uint8_t[:, ::1] rows = pieces.view(np.uint8)
        cdef int32_t row
        self.weights = weights
        with nogil:
            for row in range(rows.shape[0]):
                self.search(&rows[row, 0], steps)

    def fill(self, pieces, const int32_t[::1] order):
        """Make each row a piece that no vertex can join. Its own vertices come first, and then the
        others, each in this order from a random place on."""
        cdef uint8_t[:, ::1] rows = pieces.view(np.uint8)
        cdef uint8_t[::1] blocked = np.empty(self.n, np.uint8)
        cdef int32_t row
        with nogil:
            for row in range(rows.shape[0]):
                blocked[:] = 0
                self.take_greedily(&rows[row, 0], &blocked[0], order, True)
                self.take_greedily(&rows[row, 0], &blocked[0], order, False)

    cdef void take_greedily(
        self, uint8_t* piece, uint8_t* blocked, const int32_t[::1] order, bint is_member
    ) noexcept nogil:
        cdef int32_t n = self.n, first = below(order.shape[0], &self.state), at, u, v
        cdef const uint8_t* neighbours
        for at in range(first, first + order.shape[0]):
            v = order[at if at < order.shape[0] else at - order.shape[0]]
            if piece[v] == is_member:
                piece[v] = not blocked[v]
                if piece[v]:
                    neighbours = &self.adjacent[v, 0]
                    for u in range(n):
                        blocked[u] |= neighbours[u]

    cdef void search(self, uint8_t* best, int32_t steps) noexcept nogil:
        cdef int32_t v, at, step, weight = 0, heaviest = 0
        self.size = 0
        for at in range(WHEEL):
            self.first_freed[at] = -1
        for v in range(self.n):
            self.gain[v] = self.weights[v] if self.weights[v] > 0 else -BARRED
        for v in range(self.n):
            if best[v] and self.weights[v] > 0:
                weight += self.push(v, 0)
        for step in range(steps):
            self.lift_bars(step)
            v = self.best_to_enter() if step else below(self.n, &self.state)
            if v < 0 or self.gain[v] < -BARRED // 2:
                continue
            weight += self.push(v, step)
            if weight > heaviest:
                heaviest = weight
                for v in range(self.n):
                    best[v] = 0
                for at in range(self.size):
                    best[self.members[at]] = 1

    cdef inline void lift_bars(self, int32_t step) noexcept nogil:
        cdef int32_t v = self.first_freed[step % WHEEL]
        self.first_freed[step % WHEEL] = -1
        while v >= 0:
            self.gain[v] += BARRED
            v = self.next_freed[v]

    cdef inline int32_t best_to_enter(self) noexcept nogil:
        """Of several that gain as much, the first after a random place."""
        cdef const int32_t* gain = &self.gain[0]
        cdef int32_t n = self.n, most = gain[0], v
        for v in range(n):
            most = max(most, gain[v])
        for v in range(below(n, &self.state), n):
            if gain[v] == most:
                return v
        for v in range(n):
            if gain[v] == most:
                return v

    cdef inline int32_t push(self, int32_t v, int32_t step) noexcept nogil:
        """Gives the change in the piece's weight."""
        cdef int32_t change = self.gain[v], at, u, freed
        for at in range(self.size - 1, -1, -1):
            u = self.members[at]
            if self.adjacent[v, u]:
                self.size -= 1
                self.members[at] = self.members[self.size]
                self.add_to_neighbours(u, self.weights[u])
                freed = (step + LEAST_TENURE + below(TENURES, &self.state)) % WHEEL
                self.next_freed[u], self.first_freed[freed] = self.first_freed[freed], u
        self.members[self.size] = v
        self.size += 1
        self.add_to_neighbours(v, -self.weights[v])
        self.gain[v] -= BARRED
        return change

    cdef inline void add_to_neighbours(self, int32_t v, int32_t amount) noexcept nogil:
        cdef int32_t* gain = &self.gain[0]
        cdef const int8_t* neighbours = <const int8_t*>&self.adjacent[v, 0]
        cdef int32_t u
        for u in range(self.n):
            gain[u] += amount & <int8_t>-neighbours[u]
