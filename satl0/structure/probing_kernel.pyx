# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Unit propagation for `encoded_groups`. Literal codes are 2 v for v and 2 v + 1 for its negation.

To probe a literal is to assume it and propagate. Its rivals are the literals that become false.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np

cdef enum:
    LOWEST_RANK = 1  # of literals that may yet turn out to be auxiliary


cdef class Clauses:
    """Clauses without repeated literals, and the clauses in which each literal occurs."""

    cdef readonly int32_t[::1] codes, starts
    cdef int32_t[::1] occurrences, occurrence_starts
    cdef readonly uint8_t[::1] is_true
    cdef readonly int32_t[::1] trail, reason  # the true literals in order; each one's clause
    cdef readonly int32_t assigned

    def __init__(self, const int32_t[::1] codes, const int64_t[::1] starts, int32_t code_count):
        self.codes = np.empty(len(codes), np.int32)
        self.starts = np.zeros(len(starts), np.int32)
        self.occurrences = np.empty(len(codes), np.int32)
        self.occurrence_starts = np.zeros(code_count + 1, np.int32)
        self.is_true = np.zeros(code_count, np.uint8)
        self.trail = np.empty(code_count, np.int32)
        self.reason = np.empty(code_count, np.int32)
        cdef int32_t[::1] last_seen = np.full(code_count, -1, np.int32)
        cdef int32_t row, code, end = 0
        cdef int64_t at
        with nogil:
            for row in range(starts.shape[0] - 1):
                for at in range(starts[row], starts[row + 1]):
                    code = codes[at]
                    if last_seen[code] != row:
                        last_seen[code] = row
                        self.codes[end] = code
                        self.occurrence_starts[code] += 1
                        end += 1
                self.starts[row + 1] = end
            for code in range(code_count):
                self.occurrence_starts[code + 1] += self.occurrence_starts[code]
            for row in range(starts.shape[0] - 1):
                for at in range(self.starts[row], self.starts[row + 1]):
                    code = self.codes[at]
                    self.occurrence_starts[code] -= 1
                    self.occurrences[self.occurrence_starts[code]] = row

    cdef inline void assign(self, int32_t code, int32_t row) noexcept nogil:
        self.is_true[code] = True
        self.reason[code] = row
        self.trail[self.assigned] = code
        self.assigned += 1

    cdef inline void assign_if_unit(self, int32_t row) noexcept nogil:
        """A false clause is passed over: what is derived without it holds all the same."""
        cdef int32_t at, left = -1
        for at in range(self.starts[row], self.starts[row + 1]):
            if not self.is_true[self.codes[at] ^ 1]:
                if left >= 0:
                    return
                left = self.codes[at]
        if left >= 0 and not self.is_true[left]:
            self.assign(left, row)


cdef class Simplifier(Clauses):
    """Both methods take time linear in the clauses."""

    def propagate(self):
        cdef int32_t[::1] not_false = np.diff(self.starts)
        cdef int32_t row, at, false, done = 0
        with nogil:
            for row in range(not_false.shape[0]):
                if not_false[row] == 1:
                    self.assign_if_unit(row)
            while done < self.assigned:
                false = self.trail[done] ^ 1
                done += 1
                for at in range(self.occurrence_starts[false], self.occurrence_starts[false + 1]):
                    row = self.occurrences[at]
                    not_false[row] -= 1
                    if not_false[row] == 1:
                        self.assign_if_unit(row)

    def open_clauses(self, const uint8_t[::1] frozen):
        """A mask of the clauses that neither a unit nor a pure literal meets. A literal is pure
        if its variable isn't `frozen` and its negation is in no open clause."""
        cdef uint8_t[::1] is_open = np.ones(len(self.starts) - 1, np.uint8)
        cdef int32_t[::1] count = np.diff(self.occurrence_starts)
        cdef int32_t[::1] waiting = np.empty(len(count), np.int32)
        cdef int32_t code, other, row, at, place, end = 0
        with nogil:
            for code in range(count.shape[0]):
                if self.is_true[code] or (count[code ^ 1] == 0 and self.is_free(code, frozen)):
                    waiting[end] = code
                    end += 1
            while end:
                end -= 1
                code = waiting[end]
                for at in range(self.occurrence_starts[code], self.occurrence_starts[code + 1]):
                    row = self.occurrences[at]
                    if not is_open[row]:
                        continue
                    is_open[row] = False
                    for place in range(self.starts[row], self.starts[row + 1]):
                        other = self.codes[place]
                        count[other] -= 1
                        if count[other] == 0 and self.is_free(other, frozen):
                            waiting[end] = other ^ 1
                            end += 1
        return np.asarray(is_open).view(bool)

    cdef inline bint is_free(self, int32_t code, const uint8_t[::1] frozen) noexcept nogil:
        return not (frozen[code >> 1] or self.is_true[code] or self.is_true[code ^ 1])


cdef class GroupFinder(Clauses):
    """Finds groups: literals each of which has all the others as rivals.

    `work` counts clause visits. A search stops when it passes `allowance`, which a group of k
    literals raises by `reward` k^2, up to `most_work`. It also stops once another thread sets
    `cancelled[0]`.
    """

    cdef readonly int64_t work
    cdef int64_t allowance, reward, most_work
    cdef const uint8_t[::1] cancelled
    cdef readonly int32_t groups
    cdef readonly int32_t[::1] members, member_starts
    # A group's proof: the clauses that its probes need, and the literal that each one implies.
    cdef readonly int32_t[::1] proof_rows, proof_codes, proof_starts
    cdef readonly uint8_t[::1] is_in_proof  # for each variable
    cdef uint8_t[::1] is_used, is_needed  # a clause, by any proof; a literal, by this probe
    cdef int32_t[::1] last_proof  # for each place in a clause, the last group to list it
    # The groups of a literal, as a chain through the places in `members`.
    cdef int32_t[::1] last_place, earlier_place, group_at
    cdef int32_t[::1] known_rival_of, pool, rivals, is_hidden

    def __init__(self, codes, starts, code_count, reward, most_work, cancelled):
        super().__init__(codes, starts, code_count)
        self.reward, self.most_work, self.cancelled = reward, most_work, cancelled
        room = len(codes) + 1
        self.members, self.earlier_place, self.group_at = np.empty((3, room), np.int32)
        self.member_starts, self.proof_starts = np.zeros((2, room), np.int32)
        self.proof_rows, self.proof_codes = np.empty((2, 4 * room), np.int32)  # proofs may overlap
        self.is_in_proof = np.zeros(code_count // 2, np.uint8)
        self.is_used = np.zeros(len(starts), np.uint8)
        self.is_needed = np.zeros(code_count, np.uint8)
        self.last_proof = np.full(room, -1, np.int32)
        self.last_place, self.known_rival_of = np.full((2, code_count), -1, np.int32)
        self.pool, self.rivals, self.is_hidden = np.empty((3, code_count), np.int32)

    def allow(self, int64_t work):
        """Let the search go on for at least this much more work."""
        self.allowance = min(max(self.allowance, self.work + work), self.most_work)

    def try_rows(self, const int32_t[::1] codes, const int64_t[::1] starts):
        """Keep each row that is a group as it stands. No row may repeat a literal."""
        cdef int32_t row, seed, size
        cdef int64_t at
        cdef bint is_new
        with nogil:
            for row in range(starts.shape[0] - 1):
                if self.work > self.allowance or self.cancelled[0]:
                    break
                seed, size, is_new = codes[starts[row]], 0, False
                self.probe(seed)
                self.mark_known_rivals(seed)
                for at in range(starts[row] + 1, starts[row + 1]):
                    if self.is_true[codes[at] ^ 1]:
                        is_new |= self.is_hidden_rival(codes[at], seed)
                        self.pool[size] = codes[at]
                        size += 1
                if is_new and size + 1 == starts[row + 1] - starts[row]:
                    if self.grow(seed, size) == size + 1:
                        self.keep(size + 1)

    def grow_from(self, const int32_t[::1] seeds, const uint8_t[::1] rank):
        """Cover each seed's hidden rivals by groups. Higher ranks join first, and 0 never."""
        cdef int32_t number, seed, at, partner, rival_count, size, other
        cdef uint8_t best = np.max(rank)
        with nogil:
            for number in range(seeds.shape[0]):
                seed = seeds[number]
                if self.work > self.allowance or self.cancelled[0]:
                    break
                if self.is_explained(seed) or self.is_auxiliary(seed, rank):
                    continue
                rival_count = self.list_rivals(seed, rank, best)
                for at in range(rival_count):
                    partner = self.rivals[at]
                    if not self.is_hidden[at] or self.known_rival_of[partner] == seed:
                        continue
                    if self.is_auxiliary(partner, rank):
                        continue
                    if self.work > self.allowance or self.cancelled[0]:
                        break
                    self.pool[0], size = partner, 1
                    for other in range(rival_count):
                        if other != at and not self.is_auxiliary(self.rivals[other], rank):
                            self.pool[size] = self.rivals[other]
                            size += 1
                    size = self.grow(seed, size)
                    if size > 2 or (size == 2 and min(rank[seed], rank[partner]) > LOWEST_RANK):
                        self.keep(size)
                    self.mark_known_rivals(seed)

    cdef void probe(self, int32_t code) noexcept nogil:
        cdef int32_t at, false, done = 0
        for at in range(self.assigned):
            self.is_true[self.trail[at]] = False
        self.assigned = 0
        self.assign(code, -1)
        while done < self.assigned:
            false = self.trail[done] ^ 1
            done += 1
            self.work += 1 + self.occurrence_starts[false + 1] - self.occurrence_starts[false]
            for at in range(self.occurrence_starts[false], self.occurrence_starts[false + 1]):
                self.assign_if_unit(self.occurrences[at])

    cdef inline bint is_auxiliary(self, int32_t code, const uint8_t[::1] rank) noexcept nogil:
        cdef bint is_member = self.last_place[code] >= 0
        return rank[code] == LOWEST_RANK and self.is_in_proof[code >> 1] and not is_member

    cdef bint is_explained(self, int32_t seed) noexcept nogil:
        """Whether every clause that a probe would start with is in a proof already."""
        cdef int32_t at
        for at in range(self.occurrence_starts[seed ^ 1], self.occurrence_starts[(seed ^ 1) + 1]):
            if not self.is_used[self.occurrences[at]]:
                return False
        return True

    cdef int32_t list_rivals(self, int32_t seed, const uint8_t[::1] rank,
                             uint8_t best) noexcept nogil:
        """Fill `rivals` by rank, and mark the hidden ones in `is_hidden`."""
        cdef int32_t at, rival, level, count = 0
        self.probe(seed)
        self.mark_known_rivals(seed)
        for level in range(best, 0, -1):
            for at in range(1, self.assigned):
                rival = self.trail[at] ^ 1
                if rank[rival] == level:
                    self.rivals[count] = rival
                    self.is_hidden[count] = self.is_hidden_rival(rival, seed)
                    count += 1
        return count

    cdef void mark_known_rivals(self, int32_t seed) noexcept nogil:
        cdef int32_t at, group, place = self.last_place[seed]
        while place >= 0:
            group = self.group_at[place]
            for at in range(self.member_starts[group], self.member_starts[group + 1]):
                self.known_rival_of[self.members[at]] = seed
            self.work += self.member_starts[group + 1] - self.member_starts[group]
            place = self.earlier_place[place]

    cdef bint is_hidden_rival(self, int32_t rival, int32_t seed) noexcept nogil:
        """After a probe of the seed: no group and no single clause has the two together."""
        cdef int32_t row = self.reason[rival ^ 1], first = self.starts[row]
        if self.known_rival_of[rival] == seed:
            return False
        if self.starts[row + 1] - first > 2:
            return True
        return self.codes[first] != seed ^ 1 and self.codes[first + 1] != seed ^ 1

    cdef int32_t grow(self, int32_t seed, int32_t size) noexcept nogil:
        """Choose greedily from the seed's rivals in `pool`, of which the first must join.
        Leaves the group at the start of `pool`, and gives its size."""
        cdef int32_t at, kept, joined = 0
        cdef bint fits
        while joined < size:
            if self.work > self.most_work or self.cancelled[0]:
                return 0
            self.probe(self.pool[joined])
            self.work += size
            fits = self.is_true[seed ^ 1]
            for at in range(joined):
                fits &= self.is_true[self.pool[at] ^ 1]
            if not (fits or joined):
                return 0
            kept = joined + fits
            for at in range(joined + 1, size):
                if not fits or self.is_true[self.pool[at] ^ 1]:
                    self.pool[kept] = self.pool[at]
                    kept += 1
            joined, size = joined + fits, kept
        self.pool[size] = seed
        return size + 1

    cdef void keep(self, int32_t size) noexcept nogil:
        """Store the group at the start of `pool`, with its proof."""
        cdef int32_t at, code, first = self.member_starts[self.groups]
        cdef int32_t end = self.proof_starts[self.groups]
        # One proof lists each place in a clause once at most.
        if first + size > self.members.shape[0] or (
            end > self.proof_rows.shape[0] - self.codes.shape[0]
        ):
            self.allowance = self.most_work = -1
            return
        for at in range(size):
            code = self.pool[at]
            end = self.extend_proof(code, size, end)
            self.members[first + at], self.group_at[first + at] = code, self.groups
            self.earlier_place[first + at] = self.last_place[code]
            self.last_place[code] = first + at
        self.groups += 1
        self.member_starts[self.groups], self.proof_starts[self.groups] = first + size, end
        if size > 2:  # any chain of implications makes a pair
            self.allowance = min(self.allowance + self.reward * size * size, self.most_work)

    cdef int32_t extend_proof(self, int32_t member, int32_t size, int32_t end) noexcept nogil:
        """Add the clauses by which this member makes the others false."""
        cdef int32_t at, place, code, row
        self.probe(member)
        for at in range(size):
            self.is_needed[self.pool[at] ^ 1] = self.pool[at] != member
        for at in range(self.assigned - 1, 0, -1):
            code = self.trail[at]
            if not self.is_needed[code]:
                continue
            row = self.reason[code]
            for place in range(self.starts[row], self.starts[row + 1]):
                if self.codes[place] != code:
                    self.is_needed[self.codes[place] ^ 1] = True
                elif self.last_proof[place] != self.groups:
                    self.last_proof[place] = self.groups
                    self.proof_rows[end], self.proof_codes[end] = row, code
                    self.is_used[row] = self.is_in_proof[code >> 1] = True
                    end += 1
            self.is_needed[code] = False
        self.is_needed[member] = False
        return end
