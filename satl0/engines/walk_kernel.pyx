# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""The inner loop of the walk. Literal codes are 2 v for v and 2 v + 1 for its negation."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

import numpy as np

cdef enum:
    CANDIDATES = 8  # true literals of an overfull row, drawn at random, of which one is flipped


@cython.final
cdef class BoundedRows:
    """At-most rows, whose true literals are counted as the variables flip. No bound is negative.

    An entry is one place in a row. Each row keeps its true entries in front, so that one can be
    drawn at once, however few they are.
    """

    cdef const int64_t[::1] starts, bounds
    cdef int32_t[::1] code, row  # of each entry
    cdef int32_t[::1] entry_at, position  # the order of the entries, and its inverse
    cdef int32_t[::1] by_code, code_starts
    cdef int32_t[::1] true_count, overfull, place
    cdef int32_t overfull_count

    def __init__(self, rows, const int64_t[::1] bounds, const uint8_t[::1] values):
        codes = 2 * np.abs(rows.literals) + (rows.literals < 0)
        self.starts, self.bounds = rows.starts, bounds
        self.code, self.row = codes.astype(np.int32), rows.row_of_literal.astype(np.int32)
        self.entry_at, self.position = np.tile(np.arange(len(codes), dtype=np.int32), (2, 1))
        self.by_code = np.argsort(codes, kind="stable").astype(np.int32)
        self.code_starts = np.bincount(codes + 1, None, 2 * len(values) + 1).cumsum(dtype=np.int32)
        self.true_count, self.overfull, self.place = np.zeros((3, len(bounds)), np.int32)
        cdef int32_t entry
        for entry in range(len(codes)):
            if values[self.code[entry] >> 1] != self.code[entry] & 1:
                self.raise_count(entry)

    cdef inline int32_t breaks(self, int32_t code) noexcept nogil:
        """The rows that have no room for this literal to become true."""
        cdef int32_t at, row, full = 0
        for at in range(self.code_starts[code], self.code_starts[code + 1]):
            row = self.row[self.by_code[at]]
            full += self.true_count[row] >= self.bounds[row]
        return full

    cdef inline int32_t occurrences(self, int32_t code) noexcept nogil:
        return self.code_starts[code + 1] - self.code_starts[code]

    cdef inline int32_t true_literal(self, int32_t row, uint64_t bits) noexcept nogil:
        return self.code[self.entry_at[self.starts[row] + below(self.true_count[row], bits)]]

    cdef inline int32_t flip(self, int32_t code) noexcept nogil:
        """Make a literal true, and give the work that it took."""
        cdef int32_t at
        for at in range(self.code_starts[code], self.code_starts[code + 1]):
            self.raise_count(self.by_code[at])
        for at in range(self.code_starts[code ^ 1], self.code_starts[(code ^ 1) + 1]):
            self.lower_count(self.by_code[at])
        return self.occurrences(code) + self.occurrences(code ^ 1)

    cdef inline void raise_count(self, int32_t entry) noexcept nogil:
        cdef int32_t row = self.row[entry]
        self.move(entry, self.starts[row] + self.true_count[row])
        if self.true_count[row] == self.bounds[row]:
            self.overfull[self.overfull_count] = row
            self.place[row] = self.overfull_count
            self.overfull_count += 1
        self.true_count[row] += 1

    cdef inline void lower_count(self, int32_t entry) noexcept nogil:
        cdef int32_t row = self.row[entry], last
        self.true_count[row] -= 1
        self.move(entry, self.starts[row] + self.true_count[row])
        if self.true_count[row] == self.bounds[row]:
            self.overfull_count -= 1
            last = self.overfull[self.overfull_count]
            self.overfull[self.place[row]] = last
            self.place[last] = self.place[row]

    cdef inline void move(self, int32_t entry, int32_t to) noexcept nogil:
        """Swap an entry with the one at a position."""
        cdef int32_t other = self.entry_at[to], left = self.position[entry]
        self.entry_at[left], self.position[other] = other, left
        self.entry_at[to], self.position[entry] = entry, to


cdef inline int32_t below(int32_t end, uint64_t bits) noexcept nogil:
    """A random number from the high half of the bits."""
    return ((bits >> 32) * <uint64_t>end) >> 32


cdef class Walker:
    """Clauses must not be empty. `weights[b]` is for a flip that breaks b constraints, or more.

    `bounded` has the at-most rows, if there are any, and starts from the same `values`.
    """

    cdef readonly uint8_t[::1] values
    cdef BoundedRows bounded
    cdef int64_t weighing  # the work of the last choice
    cdef int32_t[::1] codes, starts, occurrences, occurrence_starts
    # For each clause: its true literals, and the XOR of their variables, which names a lone one.
    cdef int32_t[:, ::1] support
    cdef int32_t[::1] breaks, unsatisfied, place
    cdef double[::1] weights, cumulative
    cdef int32_t open_count
    cdef uint64_t state

    def __init__(self, const int32_t[::1] literals, const int64_t[::1] starts,
                 uint8_t[::1] values, double[::1] weights, uint64_t seed,
                 BoundedRows bounded=None):
        self.bounded = bounded
        self.values, self.weights, self.state = values, weights, seed
        self.codes = np.empty(len(literals) + 1, np.int32)
        self.starts = np.zeros(len(starts), np.int32)
        self.occurrences = np.empty(len(literals) + 1, np.int32)
        self.occurrence_starts = np.zeros(2 * len(values) + 2, np.int32)
        self.support = np.zeros((len(starts), 2), np.int32)
        self.breaks = np.zeros(2 * len(values), np.int32)  # any XOR of variables is an index
        self.unsatisfied = np.empty(len(starts), np.int32)
        self.place = np.empty(len(starts), np.int32)
        self.cumulative = np.empty(len(values) + CANDIDATES, np.float64)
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
        cdef int32_t code, work
        cdef bint has_bounds = self.bounded is not None
        with nogil:
            while self.faults(has_bounds) and budget > 0:
                code = self.choose(has_bounds)
                work = self.flip(code) + (self.bounded.flip(code) if has_bounds else 0)
                budget -= max(work, self.weighing)  # in a wide clause the choice takes longer
        return self.faults(has_bounds) == 0

    cdef inline int32_t faults(self, bint has_bounds) noexcept nogil:
        return self.open_count + (self.bounded.overfull_count if has_bounds else 0)

    cdef inline int32_t choose(self, bint has_bounds) noexcept nogil:
        """A false literal that would help a random constraint among those that are not met."""
        cdef uint64_t bits = self.random()
        cdef int32_t fault = below(self.faults(has_bounds), bits), at, clause, row
        cdef int32_t drawn[CANDIDATES]
        if fault < self.open_count:
            clause = self.unsatisfied[fault]
            at = self.starts[clause]
            return self.weigh(&self.codes[at], self.starts[clause + 1] - at, bits, has_bounds)
        row = self.bounded.overfull[fault - self.open_count]
        for at in range(CANDIDATES):
            drawn[at] = self.bounded.true_literal(row, self.random()) ^ 1
        return self.weigh(drawn, CANDIDATES, bits, has_bounds)

    cdef inline int32_t weigh(self, const int32_t* codes, int32_t width, uint64_t bits,
                              bint has_bounds) noexcept nogil:
        """One of these literals, drawn by its weight with the low half of the bits."""
        cdef int32_t at, breaks, chosen = 0, most = self.weights.shape[0] - 1
        cdef double total = 0
        self.weighing = width
        for at in range(width):
            breaks = self.breaks[codes[at] >> 1]
            if has_bounds:
                breaks += self.bounded.breaks(codes[at])
                self.weighing += self.bounded.occurrences(codes[at])
            total += self.weights[min(breaks, most)]
            self.cumulative[at] = total
        total *= (bits & <uint64_t>0xFFFFFFFF) / 4294967296.0
        for at in range(width - 1):
            chosen += self.cumulative[at] <= total
        return codes[chosen]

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
