# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""The inner loop of tabu search for a colouring.

A step gives a faulty vertex the colour that costs least. In TabuCol (Hertz and de Werra 1987) every
vertex has a colour, and the faulty ones share it with a neighbour. In PartialCol (Blöchliger and
Zufferey 2008) such neighbours lose their colour, and the faulty vertices are those without one.
In both, a vertex may not return to the colour that it left for some steps, which is the tenure.

PartialCol can also learn weights. After each step some vertex without a colour grows heavier, so
that it is later coloured sooner, and loses its colour less easily.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from satl0.colouring.random_bits cimport below

import numpy as np

cdef enum:
    NONE = -1
    BARRED = 1 << 30
    TENURES = 10  # a tenure has a random part below this
    MOST_STEPS = 1 << 28  # so that no step's number and no sum of weights comes near BARRED


@cython.final
cdef class Recolourer:
    """`starts` and `listed` are the graph's neighbours. `given` has a colour or -1 for each vertex.

    Neighbours that are given colours must have different ones.
    """

    cdef bint is_partial, learns_weights
    cdef double tenure_for_a_fault
    cdef int32_t colours, faulty_count, step
    cdef const int64_t[::1] starts
    cdef const int32_t[::1] listed
    cdef int32_t[::1] colour, faulty, place, ties, weight
    cdef int32_t[:, ::1] clashes, barred_until  # by vertex and colour
    cdef uint64_t state

    def __init__(
        self,
        starts,
        listed,
        int32_t colours,
        given,
        uint64_t seed,
        bint is_partial,
        bint learns_weights,
        double tenure_for_a_fault,
    ):
        cdef int32_t n = len(given), v
        cdef const int64_t[::1] wanted = given.astype(np.int64)
        self.starts, self.listed, self.colours = starts, listed, colours
        self.is_partial, self.learns_weights = is_partial, learns_weights
        self.tenure_for_a_fault, self.state = tenure_for_a_fault, seed
        self.colour, self.place = np.full((2, n), NONE, np.int32)
        self.faulty, self.ties = np.zeros((2, n), np.int32)
        self.weight = np.ones(n, np.int32)
        self.clashes, self.barred_until = np.zeros((2, n, colours), np.int32)
        with nogil:
            for v in range(n):
                if wanted[v] != NONE:
                    self.paint(v, wanted[v])
            for v in range(n):
                if wanted[v] == NONE:
                    self.paint_greedily(v)
            for v in range(n):
                self.mark(v, self.colour[v] == NONE or self.clashes[v, self.colour[v]] > 0)

    @property
    def is_coloured(self):
        return not self.faulty_count

    @property
    def is_spent(self):
        return self.step >= MOST_STEPS

    @property
    def colouring(self):
        return np.array(self.colour)

    def run(self, int64_t work):
        """Go on for so many operations."""
        cdef int32_t v, c
        with nogil:
            while self.faulty_count and work > 0 and self.step < MOST_STEPS:
                self.step += 1
                work -= self.faulty_count * (self.colours + 16)
                v = self.choose(&c)
                if v != NONE:
                    work -= 4 * (self.evict(v, c) if self.is_partial else self.recolour(v, c))

    cdef inline int32_t choose(self, int32_t* chosen) noexcept nogil:
        """The vertex of the best move that isn't barred, and its colour. Ties are drawn."""
        cdef int32_t best = BARRED // 2, tied = 0, at, v, change, c, cost
        for at in range(self.faulty_count):
            v = self.faulty[at]
            change = self.least_cost(v) - self.present_cost(v)
            if change < best:
                best, tied = change, 0
            if change == best:
                self.ties[tied] = v
                tied += 1
        if not tied:
            return NONE
        v = self.ties[below(tied, &self.state)]
        cost, tied = best + self.present_cost(v), 0
        for c in range(self.colours):
            if self.clashes[v, c] == cost and self.barred_until[v, c] <= self.step:
                tied += 1
                if not below(tied, &self.state):
                    chosen[0] = c
        return v

    cdef inline int32_t present_cost(self, int32_t v) noexcept nogil:
        return self.weight[v] if self.is_partial else self.clashes[v, self.colour[v]]

    cdef inline int32_t least_cost(self, int32_t v) noexcept nogil:
        cdef const int32_t* clashes = &self.clashes[v, 0]
        cdef const int32_t* until = &self.barred_until[v, 0]
        cdef int32_t least = BARRED, step = self.step, c
        for c in range(self.colours):
            least = min(least, clashes[c] | (BARRED & -<int32_t>(until[c] > step)))
        return least

    cdef inline int32_t recolour(self, int32_t v, int32_t new) noexcept nogil:
        """TabuCol's move. Gives the number of neighbours visited."""
        cdef int32_t old = self.colour[v], u, k = self.colours
        cdef int32_t* clashes = &self.clashes[0, 0]
        cdef const int32_t* colour = &self.colour[0]
        cdef const int32_t* listed = &self.listed[0]
        cdef int64_t at, row
        self.colour[v] = new
        for at in range(self.starts[v], self.starts[v + 1]):
            u = listed[at]
            row = <int64_t>u * k
            clashes[row + old] -= 1
            clashes[row + new] += 1
            if colour[u] == old or colour[u] == new:
                self.mark(u, clashes[row + colour[u]] > 0)
        self.mark(v, self.clashes[v, new] > 0)
        self.bar(v, old)
        self.barred_until[v, new] = BARRED  # staying is no move
        return self.starts[v + 1] - self.starts[v]

    cdef inline int32_t evict(self, int32_t v, int32_t new) noexcept nogil:
        """PartialCol's move. Gives the number of neighbours visited."""
        cdef int32_t visited = self.starts[v + 1] - self.starts[v], u
        cdef int64_t at = self.starts[v]
        while self.clashes[v, new]:
            u = self.listed[at]
            at += 1
            if self.colour[u] == new:
                self.add_clashes(u, new, -self.weight[u])
                self.colour[u] = NONE
                self.mark(u, True)
                self.bar(u, new)
                visited += self.starts[u + 1] - self.starts[u]
        self.mark(v, False)
        self.paint(v, new)
        if self.learns_weights and self.faulty_count:
            self.weight[self.faulty[below(self.faulty_count, &self.state)]] += 1
        return visited

    cdef inline void bar(self, int32_t v, int32_t c) noexcept nogil:
        cdef int32_t tenure = <int32_t>(self.tenure_for_a_fault * self.faulty_count)
        self.barred_until[v, c] = self.step + 1 + tenure + below(TENURES, &self.state)

    cdef inline void paint_greedily(self, int32_t v) noexcept nogil:
        cdef int32_t least = self.least_cost(v), c = 0
        if not (self.is_partial and least):
            while self.clashes[v, c] != least:
                c += 1
            self.paint(v, c)

    cdef inline void paint(self, int32_t v, int32_t c) noexcept nogil:
        self.colour[v] = c
        self.barred_until[v, c] = BARRED
        self.add_clashes(v, c, self.weight[v])

    cdef inline void add_clashes(self, int32_t v, int32_t c, int32_t amount) noexcept nogil:
        cdef int32_t* column = &self.clashes[0, c]
        cdef const int32_t* listed = &self.listed[0]
        cdef int64_t at, k = self.colours
        for at in range(self.starts[v], self.starts[v + 1]):
            column[listed[at] * k] += amount

    cdef inline void mark(self, int32_t v, bint is_faulty) noexcept nogil:
        if is_faulty and self.place[v] == NONE:
            self.place[v], self.faulty[self.faulty_count] = self.faulty_count, v
            self.faulty_count += 1
        elif not is_faulty and self.place[v] != NONE:
            self.faulty_count -= 1
            self.faulty[self.place[v]] = self.faulty[self.faulty_count]
            self.place[self.faulty[self.faulty_count]] = self.place[v]
            self.place[v] = NONE
