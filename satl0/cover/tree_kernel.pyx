# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""The exhaustive searches for exact covers. Their loops are in tree/ and multiplicities/."""

from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport free

import numpy as np


cdef extern from "tree/search.h" nogil:
    ctypedef struct Problem:
        int32_t primary, items, rows, options, state_words
        const int32_t *starts
        const int32_t *coloured
        const int32_t *covers
        const int32_t *item
        const int32_t *colour
        const int32_t *item_starts
        const int32_t *item_option
        const int32_t *item_colour
        const int32_t *colour_starts
        const uint64_t *option_rows

    ctypedef struct CMemo "Memo":
        uint64_t *slots
        int32_t state_words, count_words

    ctypedef struct Share:
        int32_t depth, item, first, limit

    ctypedef struct Node:
        int32_t option

    ctypedef struct Found:
        uint64_t *total
        int32_t *listed
        int32_t *listed_ends
        int32_t count_words, listed_covers, room_for_covers, room_for_options, longest_cover

    ctypedef struct CTree "Tree":
        Problem problem
        Node *path
        Found found
        uint64_t work, random

    ctypedef enum Outcome:
        EXHAUSTED, OVERFLOWED

    bint memo_init(CMemo *memo, int state_words, int count_words, uint64_t size)
    bint tree_init(CTree *tree, const Problem *problem, CMemo *memo, int count_words, bint hunts)
    void tree_free(CTree *tree)
    void tree_start(CTree *tree, Share share, const int32_t *prefix)
    bint tree_give_away(CTree *tree, Share *share, int32_t *spare)
    Outcome tree_run(CTree *tree, uint64_t work, bint portable)


cdef extern from "multiplicities/search.h" nogil:
    ctypedef struct BoundedProblem:
        int32_t primary, items, options, repeatable
        const int32_t *starts
        const int32_t *item
        const int32_t *colour
        const int32_t *option
        const int32_t *item_starts
        const int32_t *item_entry
        const int32_t *least
        const int32_t *most
        const int32_t *repeatable_item

    ctypedef struct CBoundedTree "BoundedTree":
        Found found
        int32_t depth

    bint bounded_init(CBoundedTree *tree, const BoundedProblem *problem, CMemo *memo, int words)
    void bounded_free(CBoundedTree *tree)
    void bounded_start(CBoundedTree *tree, const int32_t *decisions, int depth)
    int bounded_give_away(CBoundedTree *tree, int32_t *decisions)
    Outcome bounded_run(CBoundedTree *tree, uint64_t work)


WHOLE = ()  # the share that is the whole search


cdef const int32_t *first(const int32_t[::1] array) except? NULL:
    return &array[0]


cdef class Memo:
    """Counts of sub-problems, of `count_words` words each, for the trees of one layout."""

    cdef CMemo memo

    def __cinit__(self, layout, int count_words, uint64_t size):
        if not memo_init(&self.memo, layout.state_words, count_words, size):
            raise MemoryError

    def __dealloc__(self):
        free(self.memo.slots)


cdef class Search:
    """A search that can be paused. One thread at a time may use it."""

    cdef Found *found
    cdef object layout, memo  # they own what the search points to
    cdef int32_t[::1] listed, listed_ends
    cdef readonly bint exhausted

    cdef Outcome steps(self, uint64_t work) noexcept nogil:
        return EXHAUSTED

    @property
    def total(self):
        """The covers found so far, over all starts."""
        return sum([int(self.found.total[w]) << 64 * w for w in range(self.found.count_words)])

    def run(self, uint64_t work):
        """Search on. Raises OverflowError if the total outgrows the memo's counts."""
        cdef Outcome outcome
        with nogil:
            outcome = self.steps(work)
        if outcome == OVERFLOWED:
            raise OverflowError
        self.exhausted = outcome == EXHAUSTED

    def list(self, uint64_t work, int covers, int options):
        """Search on for at most so many covers, and about so many options in all.

        Returns their options, and where each cover starts and the last ends. A search that lists
        must not share its memo with one that counts.
        """
        cdef Found *found = self.found
        self.listed = np.empty(options + found.longest_cover + 1, np.int32)
        self.listed_ends = np.zeros(covers + 1, np.int32)
        found.listed, found.listed_ends = &self.listed[0], &self.listed_ends[0]
        found.room_for_covers, found.room_for_options = covers, len(self.listed)
        found.listed_covers = 0
        self.run(work)
        starts = np.array(self.listed_ends[: found.listed_covers + 1], np.int64)
        return np.asarray(self.listed)[: self.listed_ends[found.listed_covers]], starts


cdef class Tree(Search):
    """The search for covers without multiplicities.

    A tree that `hunts` branches on the items that have caused dead ends, also before a new `start`.
    `portable` declines the processor's wider instructions.
    """

    cdef CTree tree
    cdef bint portable

    def __cinit__(self, layout, Memo memo=None, *, bint hunts=False, uint64_t seed=0,
                  bint portable=False):
        cdef const uint64_t[:, ::1] option_rows = layout.option_rows
        cdef Problem problem
        problem.primary, problem.items = layout.primary, layout.items
        problem.rows, problem.options = layout.rows, len(layout.covers)
        problem.starts, problem.coloured = first(layout.starts), first(layout.coloured)
        problem.covers = first(layout.covers)
        problem.item, problem.colour = first(layout.item), first(layout.colour)
        problem.item_starts = first(layout.item_starts)
        problem.item_option = first(layout.item_option)
        problem.item_colour = first(layout.item_colour)
        problem.colour_starts = first(layout.colour_starts)
        problem.state_words = 0 if hunts else option_rows.shape[1]
        problem.option_rows = &option_rows[0, 0]
        self.layout, self.memo, self.portable = layout, memo, portable
        cdef CMemo *shared = &memo.memo if memo is not None and problem.state_words else NULL
        cdef int count_words = 1 if memo is None else memo.memo.count_words
        if not tree_init(&self.tree, &problem, shared, count_words, hunts):
            raise MemoryError
        self.found, self.tree.random = &self.tree.found, seed
        self.start()

    def __dealloc__(self):
        tree_free(&self.tree)

    cdef Outcome steps(self, uint64_t work) noexcept nogil:
        return tree_run(&self.tree, work, self.portable)

    @property
    def work(self):
        return self.tree.work

    def start(self, share=WHOLE):
        """Begin on the whole search, or on a share from another tree's `give_away`."""
        bounds, prefix = share or (Share(depth=-1, item=0, first=0, limit=0), ())
        options = np.array(prefix, np.int32)  # named, so that it outlives the pointer into it
        tree_start(&self.tree, bounds, first(options))
        self.exhausted = False

    def give_away(self):
        """A share of the untried branches, which this tree then leaves out; or None."""
        cdef int32_t[::1] spare = np.empty(self.tree.problem.options + 1, np.int32)
        cdef Share share
        if not tree_give_away(&self.tree, &share, &spare[0]):
            return None
        return share, [self.tree.path[depth].option for depth in range(share.depth)]


cdef class BoundedTree(Search):
    """The search for covers with multiplicities. It is started and shared as a Tree is."""

    cdef CBoundedTree tree

    def __cinit__(self, layout, Memo memo):
        cdef BoundedProblem problem
        problem.primary, problem.items = layout.primary, len(layout.least)
        problem.options, problem.repeatable = len(layout.starts) - 1, len(layout.repeatable)
        problem.starts, problem.option = first(layout.starts), first(layout.option)
        problem.item, problem.colour = first(layout.item), first(layout.colour)
        problem.item_starts = first(layout.item_starts)
        problem.item_entry = first(layout.item_entry)
        problem.least, problem.most = first(layout.least), first(layout.most)
        problem.repeatable_item = first(layout.repeatable)
        self.layout, self.memo, self.found = layout, memo, &self.tree.found
        if not bounded_init(&self.tree, &problem, &memo.memo, memo.memo.count_words):
            raise MemoryError
        self.start()

    def __dealloc__(self):
        bounded_free(&self.tree)

    cdef Outcome steps(self, uint64_t work) noexcept nogil:
        return bounded_run(&self.tree, work)

    def start(self, share=WHOLE):
        decisions = np.array(share, np.int32)  # named, so that it outlives the pointer into it
        bounded_start(&self.tree, first(decisions), len(decisions))
        self.exhausted = False

    def give_away(self):
        cdef int32_t[::1] decisions = np.empty(self.tree.depth + 2, np.int32)
        cdef int depth = bounded_give_away(&self.tree, &decisions[0])
        return np.asarray(decisions)[:depth].tolist() or None
