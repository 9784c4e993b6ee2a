# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Two passes over a graph, each in linear time. `starts` and `listed` are its neighbours."""

from libc.stdint cimport int32_t, int64_t

import numpy as np


def peel(const int64_t[::1] starts, const int32_t[::1] listed):
    """Remove a vertex of least degree, again and again (Batagelj and Zaveršnik 2003).

    Gives the order of removal, and for each vertex the largest least degree up to its own turn.
    """
    degrees = np.diff(starts).astype(np.int32)
    by_degree = np.argsort(degrees, kind="stable").astype(np.int32)
    cdef int32_t[::1] degree = degrees, order = by_degree
    cdef int32_t[::1] place = np.argsort(by_degree).astype(np.int32)
    cdef int64_t[::1] first = np.append(0, np.bincount(degrees).cumsum())  # place of each degree
    cdef int32_t turn, u, v, front
    cdef int64_t at
    with nogil:
        for turn in range(order.shape[0]):
            v = order[turn]
            for at in range(starts[v], starts[v + 1]):
                u = listed[at]
                if degree[u] > degree[v]:  # swap it to the front of its degree, and so out of it
                    front = order[first[degree[u]]]
                    order[place[u]], order[place[front]] = front, u
                    place[u], place[front] = place[front], place[u]
                    first[degree[u]] += 1
                    degree[u] -= 1
    return by_degree, degrees


def colour_greedily(
    const int64_t[::1] starts,
    const int32_t[::1] listed,
    const int32_t[::1] order,
    int32_t[::1] colour,
):
    """In this order, each vertex with the colour -1 takes the lowest that no neighbour has."""
    cdef int32_t[::1] closed_to = np.full(colour.shape[0] + 1, -1, np.int32)
    cdef int32_t turn, v, c
    cdef int64_t at
    with nogil:
        for turn in range(order.shape[0]):
            v = order[turn]
            if colour[v] < 0:
                for at in range(starts[v], starts[v + 1]):
                    if 0 <= colour[listed[at]] < closed_to.shape[0]:
                        closed_to[colour[listed[at]]] = v
                c = 0
                while closed_to[c] == v:
                    c += 1
                colour[v] = c
