# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Cut a list of clauses into runs, each of which may be one cardinality encoding.

An encoder writes its clauses one after the other, and numbers its auxiliary variables above its
inputs. So each clause has *keys*: variables that are auxiliary if it belongs to an encoding. A run
is a shortest stretch of clauses that holds all the occurrences of all its keys. A wrong guess here
can only hide an encoding, since each run's bound is worked out from its clauses afterwards.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport abs

import numpy as np

cdef enum:
    WIDEST = 4  # a clause of a modulo totalizer
    MOST_INPUTS_IN_A_CLAUSE = 2
    MOST_HEADS = 2  # positive auxiliary literals in a clause
    FEWEST_INPUTS = 3  # a bound on two literals needs no encoding
    FEWEST_CLAUSES = 5
    UNSEEN = -2


cdef class RunFinder:
    """The clauses have no units. `is_false` marks the variables that unit clauses make false, and
    `is_shared` those that other kinds of constraint use.

    `runs` gets, for each run: its first clause, its end, its number of inputs, and the literal
    behind each of its own variables 1, 2, ... The inputs come first, in order of appearance, and
    with the sign that makes that appearance negative. `renamed` has the clauses in those numbers.
    """

    cdef readonly list runs
    cdef readonly int32_t[::1] renamed
    cdef const int32_t[::1] literals
    cdef const int64_t[::1] starts
    cdef const uint8_t[::1] is_false
    cdef int64_t clauses
    cdef int64_t[::1] first, last  # the clauses in which each variable occurs
    cdef uint8_t[::1] is_wire  # an output of a comparator or an adder
    cdef uint8_t[::1] is_positive
    cdef int32_t[::1] own_literal  # 0 outside the run at hand
    cdef int64_t reach_back, reach_on  # of the keys noted since `note_keys` began
    cdef int32_t lowest_key

    def __init__(
        self,
        const int32_t[::1] literals,
        const int64_t[::1] starts,
        const uint8_t[::1] is_false,
        is_shared,
    ):
        self.literals, self.starts, self.is_false = literals, starts, is_false
        self.clauses, self.runs = len(starts) - 1, []
        self.renamed = np.empty(len(literals), np.int32)
        self.own_literal = np.zeros(len(is_false), np.int32)
        self.is_wire, self.is_positive = np.zeros((2, len(is_false)), np.uint8)
        self.first = np.where(is_shared, -1, UNSEEN).astype(np.int64)  # -1 is before any run
        self.last = np.zeros(len(is_false), np.int64)
        self.survey()
        self.cut()

    cdef inline int64_t width(self, int64_t clause) noexcept:
        return self.starts[clause + 1] - self.starts[clause] if 0 <= clause < self.clauses else 0

    cdef inline int32_t at(self, int64_t clause, int place) noexcept:
        return self.literals[self.starts[clause] + place]

    cdef void survey(self) noexcept:
        cdef int64_t clause, place
        cdef int32_t variable
        for clause in range(self.clauses):
            if self.width(clause) > WIDEST:  # such as one that blocks a model, auxiliaries and all
                continue
            for place in range(self.starts[clause], self.starts[clause + 1]):
                variable = abs(self.literals[place])
                if self.first[variable] == UNSEEN:
                    self.first[variable] = clause
                self.last[variable] = clause
                self.is_positive[variable] |= self.literals[place] > 0
            if self.opens_comparator(clause):
                self.is_wire[self.at(clause, 1)] = self.is_wire[self.at(clause + 2, 2)] = True
            if self.opens_adder(clause):
                self.is_wire[self.at(clause, 1)] = True

    cdef bint opens_comparator(self, int64_t clause) noexcept:
        """(a, either), (b, either), (a, b, both), as in a sorting network."""
        if self.width(clause) != 2 or self.width(clause + 1) != 2 or self.width(clause + 2) != 3:
            return False
        cdef int32_t a = self.at(clause, 0), b = self.at(clause + 1, 0), either = self.at(clause, 1)
        return (
            either > max(abs(a), abs(b))
            and self.at(clause + 1, 1) == either
            and self.at(clause + 2, 0) == a
            and self.at(clause + 2, 1) == b
            and self.at(clause + 2, 2) == either + 1
        )

    cdef bint opens_adder(self, int64_t clause) noexcept:
        """(a, digit, carry), (b, digit, carry), (b, a, carry), as in a modulo totalizer."""
        if self.width(clause) != 3 or self.width(clause + 1) != 3 or self.width(clause + 2) != 3:
            return False
        cdef int32_t digit = self.at(clause, 1), carry = self.at(clause, 2)
        return (
            0 < digit < carry
            and self.at(clause + 1, 1) == digit
            and self.at(clause + 1, 2) == self.at(clause + 2, 2) == carry
            and self.at(clause + 2, 0) == self.at(clause + 1, 0)
            and self.at(clause + 2, 1) == self.at(clause, 0)
        )

    cdef inline void note(self, int32_t literal) noexcept:
        cdef int32_t variable = abs(literal)
        self.reach_back = min(self.reach_back, self.first[variable])
        self.reach_on = max(self.reach_on, self.last[variable])
        self.lowest_key = min(self.lowest_key, variable)

    cdef void note_keys(self, int64_t clause) noexcept:
        cdef int width = min(self.width(clause), WIDEST + 1), place
        cdef int32_t literal, highest = 0
        self.reach_back = self.reach_on = clause
        if not 0 < width <= WIDEST:
            self.reach_back = -1
            return
        for place in range(width):
            literal = self.at(clause, place)
            if abs(literal) > abs(highest):
                highest = literal
            if self.is_wire[abs(literal)]:
                self.note(literal)
        self.note(highest)
        if highest < 0:  # a totalizer numbers a sum before its parts, and writes the sum last
            self.note(self.at(clause, width - 1))
        if width == 2 and self.width(clause - 1) == 2:
            # A sequential counter starts with (a, s), (-s, s + 1).
            literal = self.at(clause - 1, 1)
            if self.at(clause, 0) == -literal and highest == literal + 1:
                if literal > 0 and self.first[literal] == clause - 1:
                    self.note(literal)

    cdef cut(self):
        """The stack has the clauses at which a run that is still open may start. With each stands
        the last clause that is needed by the stretch from there to the next such start."""
        cdef int64_t[::1] openings = np.empty(self.clauses, np.int64)
        cdef int64_t[::1] needs = np.empty(self.clauses, np.int64)
        cdef int64_t clause, needed, height = 0
        for clause in range(self.clauses):
            self.note_keys(clause)
            openings[height], needs[height] = clause, clause
            height, needed = height + 1, self.reach_on
            while height and openings[height - 1] > self.reach_back:
                height -= 1
                needed = max(needed, needs[height])
            if height:
                needs[height - 1] = max(needed, needs[height - 1])
                if needs[height - 1] == clause:
                    self.take(openings[height - 1], clause + 1)
                    height = 0

    cdef take(self, int64_t start, int64_t end):
        cdef int64_t clause
        if end - start < FEWEST_CLAUSES:
            return
        self.lowest_key = len(self.is_false)
        for clause in range(start, end):
            self.note_keys(clause)
        cdef int32_t lowest = self.lowest_key, below = lowest - 1
        # A network pads its inputs with a false variable, which is numbered first.
        if self.opens_comparator(start) and self.is_false[below] and not self.is_positive[below]:
            lowest -= self.is_within(below, start, end)
        for clause in range(start, end):
            if not self.fits(clause, lowest, start, end):
                return
        cdef list names = []
        self.rename(start, end, lowest, True, names)
        inputs = len(names)
        self.rename(start, end, lowest, False, names)
        for literal in names:
            self.own_literal[abs(<int32_t>literal)] = 0
        if inputs >= FEWEST_INPUTS:
            self.runs.append((start, end, inputs, names))

    cdef inline bint is_within(self, int32_t variable, int64_t start, int64_t end) noexcept:
        return self.first[variable] >= start and self.last[variable] < end

    cdef bint fits(self, int64_t clause, int32_t lowest, int64_t start, int64_t end) noexcept:
        """Whether it looks like part of an encoding whose auxiliaries start at `lowest`."""
        cdef int place, inputs = 0, heads = 0
        cdef int32_t literal
        for place in range(self.width(clause)):
            literal = self.at(clause, place)
            if abs(literal) < lowest:
                inputs += 1
            elif self.is_within(abs(literal), start, end):
                heads += literal > 0
            else:
                return False
        return inputs <= MOST_INPUTS_IN_A_CLAUSE and heads <= MOST_HEADS

    cdef rename(self, int64_t start, int64_t end, int32_t lowest, bint inputs, list names):
        """Give the next numbers to the `inputs`, or else to the auxiliaries."""
        cdef int64_t place
        cdef int32_t literal, variable, sign
        for place in range(self.starts[start], self.starts[end]):
            literal = self.literals[place]
            variable = abs(literal)
            if (variable < lowest) != inputs:
                continue
            if not self.own_literal[variable]:
                sign = -1 if inputs and literal > 0 else 1
                names.append(sign * variable)
                self.own_literal[variable] = sign * len(names)
            self.renamed[place] = self.own_literal[variable] * (1 if literal > 0 else -1)
