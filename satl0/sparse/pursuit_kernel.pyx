# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Guess each sample's solution, and prove by duality that the guess minimises ||w||_1.

G projects onto the row space of M, and h is the least-squares solution, so M w = b says G w = h.
A vector y = G a has the same product a . h with every solution. So no solution's norm is below
a . h / max |y|, and a guess is proved when its norm meets that bound.

Both sides of the proof are computed afresh from G and h. The guesses only propose w and a.
The loops are in `pursuit/`, where `minimise.h` is the place to start.
"""

from cython cimport floating
from libc.math cimport fabs, rint
from libc.string cimport memset

import numpy as np

cdef extern from "pursuit/minimise.h":
    enum: STRIP, BATCH, PLACE_BITS, STOPPED
    ctypedef struct Pursuit:
        int equations, rank, width, stopped
        const double *G
        const double *inverse_lengths
        const double *ones
        const double *zeros
        const double *pseudo_inverse
        double tolerance, work
        int (*check)(void *) except -1 nogil
        void *deadline
        int *chosen
        const double **rows
        double *factor
        double *weights
        double *solution
        double *signs
        double *scratch
        double *residual
        double *y
    void least_squares(const Pursuit *, const double *, int, double *) nogil
    int minimise(Pursuit *, const double *) except STOPPED nogil

ctypedef fused given:
    float
    double


cdef class Projection:
    """What all samples share. Q has orthonormal rows with the span of M's, and h = b @ inverse."""

    cdef double[:, ::1] G, pseudo_inverse, vectors
    cdef int equations, rank, width

    def __init__(self, Q, inverse):
        self.equations, (self.rank, columns) = len(inverse), Q.shape
        assert columns <= PLACE_BITS + 1
        self.width = columns + -columns % STRIP
        Q, inverse = widened(Q, self.width), widened(inverse, self.width)
        self.G = np.matmul(Q.T, Q, out=aligned(self.width, self.width))
        self.pseudo_inverse = strips = aligned(self.width // STRIP, self.equations * STRIP)
        strips.reshape(-1, self.equations, STRIP)[:] = inverse.reshape(self.equations, -1, STRIP).swapaxes(0, 1)
        lengths = np.sqrt(np.asarray(self.G).diagonal())
        self.vectors = vectors = aligned(3, self.width)
        vectors[0], vectors[1], vectors[2] = 1 / np.where(lengths > 0, lengths, np.inf), 1, 0

    def solve(self, const given[:, :] B, floating[:, ::1] W, double tolerance, double nearly_whole, deadline):
        """Write each proved minimiser to its row of W, and say which samples have one.

        Unless `nearly_whole` is 0, its weights have to be that near to integers, and are rounded.
        """
        cdef int[::1] chosen = np.empty(self.rank, np.intc)
        cdef size_t[::1] rows = np.empty(self.rank, np.uintp)
        cdef double[:, ::1] room = np.empty((4 + self.rank, self.rank)), wide = aligned(2, self.width)
        cdef double[:, ::1] batch = np.zeros((self.equations, BATCH)), H = aligned(BATCH, self.width)
        cdef unsigned char[::1] proved = np.zeros(len(W), np.uint8)
        cdef Pursuit s
        s.equations, s.rank, s.width, s.tolerance = self.equations, self.rank, self.width, tolerance
        s.G, s.pseudo_inverse = &self.G[0, 0], &self.pseudo_inverse[0, 0]
        s.inverse_lengths, s.ones, s.zeros = &self.vectors[0, 0], &self.vectors[1, 0], &self.vectors[2, 0]
        s.chosen, s.rows = &chosen[0], <const double **> &rows[0]
        s.weights, s.solution, s.signs, s.scratch = &room[0, 0], &room[1, 0], &room[2, 0], &room[3, 0]
        s.factor, s.residual, s.y = &room[4, 0], &wide[0, 0], &wide[1, 0]
        s.check, s.deadline, s.work, s.stopped = check, <void *> deadline, 0, False
        cdef Py_ssize_t sample, count, size, i, j
        with nogil:
            for sample in range(W.shape[0]):
                if sample % BATCH == 0:
                    count = min(BATCH, W.shape[0] - sample)
                    for i in range(self.equations):
                        for j in range(count):
                            batch[i, j] = B[i, sample + j]
                    least_squares(&s, &batch[0, 0], count, &H[0, 0])
                size = minimise(&s, &H[sample % BATCH, 0])
                if size >= 0 and (not nearly_whole or round_all(s.solution, size, nearly_whole)):
                    proved[sample] = True
                    memset(&W[sample, 0], 0, W.shape[1] * sizeof(floating))
                    for i in range(size):
                        W[sample, chosen[i]] = s.solution[i]
        return np.asarray(proved).view(bool)


cdef int check(void *deadline) except -1 with gil:
    (<object> deadline).check()
    return 0


cdef bint round_all(double *weights, int count, double nearly_whole) noexcept nogil:
    cdef int i
    for i in range(count):
        if fabs(weights[i] - rint(weights[i])) > nearly_whole * min(1, fabs(weights[i])):
            return False
        weights[i] = rint(weights[i])
    return True


cdef widened(matrix, Py_ssize_t width):
    spare = width - matrix.shape[1]
    return np.pad(matrix, ((0, 0), (0, spare))) if spare else matrix


cdef aligned(Py_ssize_t rows, Py_ssize_t width):
    """Rows that begin on a cache line. Vector instructions rely on that."""
    room = np.empty(rows * width + 8)
    cdef double[::1] numbers = room
    cdef Py_ssize_t skip = -<size_t> &numbers[0] % 64 // 8
    return room[skip : skip + rows * width].reshape(rows, width)
