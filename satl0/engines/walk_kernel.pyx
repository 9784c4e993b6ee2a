# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""The inner loop of the walk. Literal codes are 2 v for v and 2 v + 1 for its negation."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

import numpy as np


cdef class Walker:
    """Clauses must not be empty. `weights[b]` is for a flip that breaks b clauses, or more."""

    cdef readonly uint8_t[::1] values
    cdef int32_t[::1] codes, starts, occurrences, occurrence_starts
    # For each clause: its true literals, and the XOR of their variables, which names a lone one.
    cdef int32_t[:, ::1] support
    cdef int32_t[::1] breaks, unsatisfied, place
    cdef double[::1] weights, cumulative
    cdef int32_t open_count
    cdef uint64_t state

    def __init__(self, const int32_t[::1] literals, const int64_t[::1] starts,
                 uint8_t[::1] values, double[::1] weights, uint64_t seed):
        self.values, self.weights, self.state = values, weights, seed
        self.codes = np.empty(len(literals) + 1, np.int32)
        self.starts = np.zeros(len(starts), np.int32)
        self.occurrences = np.empty(len(literals) + 1, np.int32)
        self.occurrence_starts = np.zeros(2 * len(values) + 2, np.int32)
        self.support = np.zeros((len(starts), 2), np.int32)
        self.breaks = np.zeros(2 * len(values), np.int32)  # any XOR of variables is an index
        self.unsatisfied = np.empty(len(starts), np.int32)
        self.place = np.empty(len(starts), np.int32)
        self.cumulative = np.empty(len(values), np.float64)
        cdef int32_t[::1] last_seen = np.full(2 * len(values), -1, np.int32)
        with nogil:
            self.index(self.load(literals, starts, last_seen))

    cdef int32_t load(self, const int32_t[::1] literals, const int64_t[::1] starts,
                      int32_t[::1] last_seen) noexcept nogil:
        """Copy the clauses without repeated literals and tautologies, and count them."""
        cdef int32_t row, code, kept = 0, end = 0
        cdef int64_t at
        for row in range(starts.shape[0] - 1):
            for at in range(starts[row], starts[row + 1]):
                code = 2 * literals[at] if literals[at] > 0 else 1 - 2 * literals[at]
                if last_seen[code ^ 1] == row:
                    end = self.starts[kept]
                    break
                if last_seen[code] != row:
                    last_seen[code] = row
                    self.codes[end] = code
                    end += 1
            else:
                kept += 1
                self.starts[kept] = end
        return kept

    cdef void index(self, int32_t clauses) noexcept nogil:
        cdef int32_t clause, at, code
        for at in range(self.starts[clauses]):
            self.occurrence_starts[self.codes[at]] += 1
        for code in range(1, self.occurrence_starts.shape[0]):
            self.occurrence_starts[code] += self.occurrence_starts[code - 1]
        for clause in range(clauses):
            for at in range(self.starts[clause], self.starts[clause + 1]):
                code = self.codes[at]
                self.occurrence_starts[code] -= 1
                self.occurrences[self.occurrence_starts[code]] = clause
                if self.values[code >> 1] != code & 1:
                    self.support[clause, 0] += 1
                    self.support[clause, 1] ^= code >> 1
            if self.support[clause, 0] == 0:
                self.reopen(clause)
            elif self.support[clause, 0] == 1:
                self.breaks[self.support[clause, 1]] += 1

    def run(self, int64_t budget):
        """Flip until `budget` occurrences were visited. True once `values` is a model."""
        with nogil:
            while self.open_count and budget > 0:
                budget -= self.flip(self.choose())
        return self.open_count == 0

    cdef inline int32_t choose(self) noexcept nogil:
        """A literal of a random unsatisfied clause."""
        cdef uint64_t bits = self.random()
        cdef int32_t clause = self.unsatisfied[((bits >> 32) * <uint64_t>self.open_count) >> 32]
        cdef int32_t first = self.starts[clause], width = self.starts[clause + 1] - first
        cdef int32_t at, chosen = 0, most = self.weights.shape[0] - 1
        cdef double total = 0
        for at in range(width):
            total += self.weights[min(self.breaks[self.codes[first + at] >> 1], most)]
            self.cumulative[at] = total
        total *= (bits & <uint64_t>0xFFFFFFFF) / 4294967296.0
        for at in range(width - 1):
            chosen += self.cumulative[at] <= total
        return self.codes[first + chosen]

    cdef inline int32_t flip(self, int32_t code) noexcept nogil:
        """Make a literal true, and give the work that it took."""
        cdef int32_t variable = code >> 1, at, clause, count, last
        cdef int32_t* breaks = &self.breaks[0]
        cdef int32_t* support
        self.values[variable] ^= 1
        for at in range(self.occurrence_starts[code], self.occurrence_starts[code + 1]):
            clause = self.occurrences[at]
            support = &self.support[clause, 0]
            count = support[0]
            if count == 0:
                self.open_count -= 1
                last = self.unsatisfied[self.open_count]
                self.unsatisfied[self.place[clause]] = last
                self.place[last] = self.place[clause]
                breaks[variable] += 1
            # No branch, which here would mispredict half the time.
            breaks[support[1]] -= count == 1
            support[0] = count + 1
            support[1] ^= variable
        code ^= 1
        for at in range(self.occurrence_starts[code], self.occurrence_starts[code + 1]):
            clause = self.occurrences[at]
            support = &self.support[clause, 0]
            count = support[0] - 1
            support[0] = count
            support[1] ^= variable
            if count == 0:
                self.reopen(clause)
                breaks[variable] -= 1
            breaks[support[1]] += count == 1
        return self.occurrence_starts[2 * variable + 2] - self.occurrence_starts[2 * variable]

    cdef inline void reopen(self, int32_t clause) noexcept nogil:
        self.unsatisfied[self.open_count] = clause
        self.place[clause] = self.open_count
        self.open_count += 1

    cdef inline uint64_t random(self) noexcept nogil:
        """SplitMix64."""
        self.state += 0x9E3779B97F4A7C15ULL
        cdef uint64_t z = (self.state ^ (self.state >> 30)) * 0xBF58476D1CE4E5B9ULL
        z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
        return z ^ (z >> 31)
