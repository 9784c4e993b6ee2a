# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Find the pieces that are heavier than a limit, or a tree which shows that there are none.

This is branch and bound on bit sets. A piece has at most one vertex of a clique, so the candidates
are shared out among cliques, and each clique counts with its heaviest vertex. If that leaves the
piece within the limit, the branch ends. Otherwise a heaviest candidate is taken, and then left out.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

import numpy as np

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int lowest_bit(uint64_t x) { unsigned long at; _BitScanForward64(&at, x); return at; }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t word) noexcept nogil


@cython.final
cdef class Weigher:
    """`adjacent` is a square matrix of bools, and the `weights` must not rise.

    `entries` is the size of the tree so far. Only `most_entries` of them are kept.
    """

    cdef readonly int64_t entries
    cdef int32_t words, depth
    cdef const uint64_t[:, ::1] neighbours
    cdef const int64_t[::1] weights
    # For each depth: the vertices that may still join the piece, the weight that it has room for,
    # and the vertex that was taken. `kept` holds the entries of the tree.
    cdef uint64_t[:, ::1] candidates
    cdef int64_t[::1] room
    cdef int32_t[::1] taken, kept
    cdef uint64_t[::1] left, joinable

    def __init__(self, adjacent, const int64_t[::1] weights, int64_t limit, int64_t most_entries):
        n = len(adjacent)
        self.words, self.weights = n // 64 + 1, weights
        self.neighbours = _bit_sets(adjacent, self.words)
        self.candidates = _bit_sets(np.arange(n + 1)[:, None] < np.ones(n), self.words)
        self.room, self.taken = np.full(n + 1, limit, np.int64), np.zeros(n, np.int32)
        self.kept = np.empty(most_entries, np.int32)
        self.left, self.joinable = np.zeros((2, self.words), np.uint64)

    @property
    def is_done(self):
        return self.depth < 0

    @property
    def tree(self):
        """In preorder: v + 1 where vertex v is taken and then left out, and 0 at each end."""
        return np.array(self.kept[: self.entries])

    def run(self, int64_t budget, int32_t most):
        """Go on for so many operations on words, or until the `most` pieces are found.

        Gives the pieces, each a row of bools, and the work done.
        """
        cdef int64_t work = budget
        pieces = np.zeros((most, self.taken.shape[0]), bool)
        cdef uint8_t[:, ::1] rows = pieces.view(np.uint8)
        cdef int32_t found = 0, at
        with nogil:
            while self.depth >= 0 and work > 0 and found < most:
                if self.room[self.depth] < 0:
                    for at in range(self.depth):
                        rows[found, self.taken[at]] = 1
                    found += 1
                    self.depth -= 1
                elif self.fits(&work):
                    self.note(0)
                    self.depth -= 1
                else:
                    self.take(self.heaviest())
        return pieces[:found], budget - work

    cdef inline void note(self, int32_t entry) noexcept nogil:
        if self.entries < self.kept.shape[0]:
            self.kept[self.entries] = entry
        self.entries += 1

    cdef inline bint fits(self, int64_t* work) noexcept nogil:
        cdef int32_t words = self.words, start, word, later, v
        cdef int64_t room = self.room[self.depth]
        cdef uint64_t* left = &self.left[0]
        cdef uint64_t* joinable = &self.joinable[0]
        cdef const uint64_t* neighbours
        memcpy(left, &self.candidates[self.depth, 0], 8 * words)
        work[0] -= words
        for start in range(words):
            while left[start]:
                room -= self.weights[64 * start + lowest_bit(left[start])]
                if room < 0:
                    return False
                for word in range(start, words):
                    joinable[word] = left[word]
                for word in range(start, words):
                    while joinable[word]:
                        v = lowest_bit(joinable[word])
                        left[word] ^= 1ULL << v
                        neighbours = &self.neighbours[64 * word + v, 0]
                        for later in range(word, words):
                            joinable[later] &= neighbours[later]
                        work[0] -= words + 8  # the jumps cost as much as eight words
        return True

    cdef inline int32_t heaviest(self) noexcept nogil:
        """A heaviest candidate. One that `fits` put into no clique is best, since the branch can
        end only when those are gone."""
        cdef int32_t word = 0, first, last
        cdef uint64_t bits
        while not self.candidates[self.depth, word]:
            word += 1
        first = 64 * word + lowest_bit(self.candidates[self.depth, word])
        word = self.words - 1
        while not self.left[word]:
            word -= 1
        bits = self.left[word]
        while bits & (bits - 1):
            bits &= bits - 1
        last = 64 * word + lowest_bit(bits)
        return last if self.weights[last] == self.weights[first] else first

    cdef inline void take(self, int32_t v) noexcept nogil:
        cdef uint64_t* candidates = &self.candidates[self.depth, 0]
        cdef int32_t word
        candidates[v // 64] ^= 1ULL << (v % 64)
        for word in range(self.words):
            self.candidates[self.depth + 1, word] = candidates[word] & ~self.neighbours[v, word]
        self.room[self.depth + 1] = self.room[self.depth] - self.weights[v]
        self.taken[self.depth] = v
        self.depth += 1
        self.note(v + 1)


def _bit_sets(rows, words):
    padded = np.zeros((len(rows), 64 * words), bool)
    padded[:, : rows.shape[1]] = rows
    return np.packbits(padded, axis=1, bitorder="little").view("<u8").astype(np.uint64)
