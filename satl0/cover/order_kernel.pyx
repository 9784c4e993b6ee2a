# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Which items of an exact-cover problem belong together. Neighbours are items that share an option.

The front of some primary items is their neighbours, less themselves. If the search covers items in
an order that keeps the front narrow, few different sub-problems arise, and its memo holds them all.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np


def parts(const int64_t[::1] starts, const int32_t[::1] item, int32_t items):
    """For each item, the lowest one that a chain of neighbours joins it to."""
    cdef int32_t[::1] lower = np.arange(items, dtype=np.int32)
    cdef int64_t option, entry
    cdef int32_t a, b
    with nogil:
        for option in range(starts.shape[0] - 1):
            for entry in range(starts[option] + 1, starts[option + 1]):
                a, b = lowest(lower, item[entry - 1]), lowest(lower, item[entry])
                lower[max(a, b)] = min(a, b)
        for a in range(items):
            lower[a] = lower[lower[a]]
    return np.asarray(lower)


cdef inline int32_t lowest(int32_t[::1] lower, int32_t item) noexcept nogil:
    while lower[item] != item:
        lower[item] = lower[lower[item]]
        item = lower[item]
    return item


def breadth_first(cover, incidence, const uint8_t[::1] is_local, int32_t first):
    """The local items that a chain of local neighbours joins to the first, the nearest first."""
    cdef const int64_t[::1] starts = cover.starts
    cdef const int32_t[::1] item = cover.item
    cdef const int32_t[::1] item_starts = incidence.starts
    cdef const int32_t[::1] item_option = incidence.option
    cdef uint8_t[::1] is_new = np.array(is_local)
    cdef uint8_t[::1] is_visited = np.zeros(cover.options, np.uint8)
    cdef int32_t[::1] queue = np.empty(cover.items, np.int32)
    cdef int32_t done = 0, queued = 1, option, at
    cdef int64_t entry
    queue[0], is_new[first] = first, False
    with nogil:
        while done < queued:
            for at in range(item_starts[queue[done]], item_starts[queue[done] + 1]):
                option = item_option[at]
                if is_visited[option]:
                    continue
                is_visited[option] = True
                for entry in range(starts[option], starts[option + 1]):
                    if is_new[item[entry]]:
                        is_new[item[entry]] = False
                        queue[queued] = item[entry]
                        queued += 1
            done += 1
    return np.asarray(queue)[:queued]


cdef class Sweep:
    """Passes the primary items once, and reaches the neighbours of each."""

    cdef const int32_t[::1] starts, item, item_starts, item_option
    cdef int32_t primary
    cdef uint8_t[::1] is_reached
    cdef int64_t[::1] seen_in
    cdef int64_t visits

    def __init__(self, layout):
        self.starts, self.item, self.primary = layout.starts, layout.item, layout.primary
        self.item_starts, self.item_option = layout.item_starts, layout.item_option
        self.is_reached = np.zeros(layout.items, np.uint8)
        self.seen_in = np.zeros(layout.items, np.int64)

    def narrow_order(self):
        """Always the item with the fewest neighbours not yet reached, or the longest waiting."""
        cdef int32_t[::1] near = np.empty(len(self.is_reached), np.int32)
        cdef int32_t[::1] far = np.empty(len(self.is_reached), np.int32)
        cdef int32_t[::1] order = np.arange(self.primary, dtype=np.int32)
        # The neighbours not yet reached, and below them the time of the item's last change.
        cdef int64_t[::1] rank = np.zeros(len(self.is_reached), np.int64)
        cdef int32_t place, best, k, j
        with nogil:
            for k in range(self.primary):
                rank[k] = <int64_t>self.neighbours(k, near) << 32 | self.primary
            for place in range(self.primary):
                best = place
                for k in range(place + 1, self.primary):
                    if rank[order[k]] < rank[order[best]]:
                        best = k
                order[place], order[best] = order[best], order[place]
                for k in range(self.neighbours(order[place], near)):
                    if not self.is_reached[near[k]]:
                        self.is_reached[near[k]] = True
                        for j in range(self.neighbours(near[k], far)):
                            rank[far[j]] = (rank[far[j]] >> 32) - 1 << 32 | place
        return np.asarray(order)

    cdef int32_t neighbours(self, int32_t item, int32_t[::1] found) noexcept nogil:
        """Puts them into `found`, the item among them, and returns how many they are."""
        cdef int32_t at, option, entry, count = 0
        self.visits += 1
        for at in range(self.item_starts[item], self.item_starts[item + 1]):
            option = self.item_option[at]
            for entry in range(self.starts[option], self.starts[option + 1]):
                if self.seen_in[self.item[entry]] != self.visits:
                    self.seen_in[self.item[entry]] = self.visits
                    found[count] = self.item[entry]
                    count += 1
        return count
