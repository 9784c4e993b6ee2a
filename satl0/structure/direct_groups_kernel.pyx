# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Grow sets of members in which every `width` of them are a row of a table.

A set is known by the sum of its members' 64-bit keys, so that order doesn't matter.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

import numpy as np

cdef enum:
    TRIES = 4  # sets grown from one row, each from a candidate that the others left out
    FEW = 32  # rows with a member: so few that growing from a covered row costs little


cdef class Grower:
    """Members are numbered from 0, and a row's are distinct. `thorough` also starts from rows that
    lie in a set already, which finds the sets whose rows all lie in others."""

    cdef readonly list sets
    cdef readonly int64_t work
    cdef const int32_t[:, ::1] table
    cdef const uint64_t[::1] keys
    cdef uint64_t[::1] slots
    cdef uint8_t[::1] covered  # by slot
    cdef int32_t[::1] rows_with, starts, members, candidates, rest, taken
    cdef int32_t width, next_row
    cdef uint64_t mask
    cdef bint thorough
    cdef set seen

    def __init__(self, const int32_t[:, ::1] table, const uint64_t[::1] keys, bint thorough):
        self.table, self.keys, self.thorough = table, keys, thorough
        self.width, self.sets, self.seen = table.shape[1], [], set()
        self.mask = (2 << len(table).bit_length()) - 1
        self.slots = np.zeros(self.mask + 1, np.uint64)
        self.covered = np.zeros(self.mask + 1, np.uint8)
        self.rows_with = np.empty(len(table) * self.width, np.int32)
        self.starts = np.zeros(len(keys) + 2, np.int32)
        self.members, self.candidates, self.rest = np.empty((3, len(keys)), np.int32)
        self.taken = np.full(len(keys), -1, np.int32)
        cdef uint8_t[::1] is_first = np.zeros(len(table), np.uint8)
        with nogil:
            self.index(is_first)

    cdef void index(self, uint8_t[::1] is_first) noexcept nogil:
        """Enter each distinct row in the hash table, and in the lists of its members."""
        cdef int32_t row, i, member
        cdef uint64_t key, slot
        for row in range(self.table.shape[0]):
            key = self.key_of(row)
            slot = self.slot_of(key)
            if not self.slots[slot]:
                self.slots[slot], is_first[row] = key, True
                for i in range(self.width):
                    self.starts[self.table[row, i] + 2] += 1
        for i in range(2, self.starts.shape[0]):
            self.starts[i] += self.starts[i - 1]
        for row in range(self.table.shape[0]):
            if is_first[row]:
                for i in range(self.width):
                    member = self.table[row, i]
                    self.rows_with[self.starts[member + 1]] = row
                    self.starts[member + 1] += 1

    def run(self, int64_t work):
        """Go on for about this many look-ups. Says whether all rows are done."""
        cdef int64_t until = self.work + work
        cdef int32_t count = 0, row, first, size, tries, i
        while self.next_row < self.table.shape[0] and self.work < until:
            with nogil:
                count = 0
                while not count and self.next_row < self.table.shape[0] and self.work < until:
                    count = self.list_candidates(self.next_row)
                    self.next_row += 1
            row, tries = self.next_row - 1, 0
            for first in range(count):
                if tries < TRIES and self.taken[self.candidates[first]] != row:
                    tries += 1
                    with nogil:
                        size = self.grow(row, first, count)
                        self.cover(size, self.width, 0)
                    found = tuple(sorted([self.members[i] for i in range(size)]))
                    if found not in self.seen:
                        self.seen.add(found)
                        self.sets.append(found)
        return self.next_row == self.table.shape[0]

    def covered_rows(self):
        """A mask of the rows that lie in a set."""
        cdef uint8_t[::1] mask = np.zeros(self.table.shape[0], np.uint8)
        cdef int32_t row
        with nogil:
            for row in range(self.table.shape[0]):
                mask[row] = self.covered[self.slot_of(self.key_of(row))]
        return np.asarray(mask).view(bool)

    cdef int32_t list_candidates(self, int32_t row) noexcept nogil:
        """Start a set from a row, and count the members that could join it."""
        cdef int32_t i, at, member, rarest = self.table[row, 0], count = 0
        cdef int32_t shared, outsider = 0, left_out
        for i in range(self.width):
            member = self.members[i] = self.table[row, i]
            if self.degree(member) < self.degree(rarest):
                rarest = member
        self.work += 1
        if self.degree(rarest) < self.width:
            return 0
        if not (self.thorough and self.degree(rarest) <= FEW):
            if self.covered[self.slot_of(self.key_of(row))]:
                return 0
        # A candidate forms a row with all members but any one, so leaving out one lists it once.
        left_out = self.members[self.members[0] == rarest]
        self.work += self.degree(rarest)
        for at in range(self.starts[rarest], self.starts[rarest + 1]):
            shared = 0
            for i in range(self.width):
                member = self.table[self.rows_with[at], i]
                if member != left_out and self.is_in_row(member, row):
                    shared += 1
                else:
                    outsider = member
            if shared == self.width - 1 and outsider != left_out:
                if self.all_are_rows(self.width, self.width - 1, self.keys[outsider]):
                    self.candidates[count] = outsider
                    count += 1
        return count

    cdef int32_t grow(self, int32_t row, int32_t first, int32_t count) noexcept nogil:
        """Add the candidate `first`, then any that still fits. Gives the set's size."""
        cdef int32_t size = self.width, i, kept, newcomer
        for i in range(count):
            self.rest[i] = self.candidates[i]
        self.rest[first], self.rest[count - 1] = self.rest[count - 1], self.rest[first]
        while count:
            count -= 1
            newcomer, kept = self.rest[count], 0
            for i in range(count):
                if self.all_are_rows(
                    size, self.width - 2, self.keys[newcomer] + self.keys[self.rest[i]]
                ):
                    self.rest[kept] = self.rest[i]
                    kept += 1
            self.members[size], self.taken[newcomer] = newcomer, row
            size, count = size + 1, kept
        return size

    cdef bint all_are_rows(self, int32_t among, int32_t choose, uint64_t key) noexcept nogil:
        """Whether `key` makes a row with every choice from the first `among` members."""
        cdef int32_t i
        if not choose:
            self.work += 1
            return self.slots[self.slot_of(key)] != 0
        for i in range(choose - 1, among):
            if not self.all_are_rows(i, choose - 1, key + self.keys[self.members[i]]):
                return False
        return True

    cdef void cover(self, int32_t among, int32_t choose, uint64_t key) noexcept nogil:
        cdef int32_t i
        if not choose:
            self.work += 1
            self.covered[self.slot_of(key)] = True
            return
        for i in range(choose - 1, among):
            self.cover(i, choose - 1, key + self.keys[self.members[i]])

    cdef inline bint is_in_row(self, int32_t member, int32_t row) noexcept nogil:
        cdef int32_t i
        for i in range(self.width):
            if self.table[row, i] == member:
                return True
        return False

    cdef inline int32_t degree(self, int32_t member) noexcept nogil:
        return self.starts[member + 1] - self.starts[member]

    cdef inline uint64_t key_of(self, int32_t row) noexcept nogil:
        cdef uint64_t key = 0
        cdef int32_t i
        for i in range(self.width):
            key += self.keys[self.table[row, i]]
        return key

    cdef inline uint64_t slot_of(self, uint64_t key) noexcept nogil:
        """Where the key is, or else the empty slot where it belongs."""
        cdef uint64_t slot = key & self.mask
        while self.slots[slot] and self.slots[slot] != key:
            slot = (slot + 1) & self.mask
        return slot
