# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Guess each sample's support greedily, and prove by duality that the guess minimises ||w||_1.

G projects onto the row space of M, and h is the least-squares solution, so M w = b says G w = h.
A vector y = G a has the same product a . h with every solution. So no solution's norm is below
a . h / max |y|, and a guess is proved when its norm meets that bound.

Both sides of the proof are computed afresh from G and h. The factorisation only proposes w and a.
"""

from cython cimport floating
from libc.math cimport fabs, rint
from libc.string cimport memset

import numpy as np

cdef extern from *:
    """
    #include "vectors.h"
    #define STRIP 16 /* entries of a row that are summed at once, in four vectors */
    #define TILE 3 /* samples that are multiplied at once; with a strip they fill the registers */
    #define BATCH 48 /* samples whose least-squares solutions stay in the cache */
    #define PLACE_BITS 0xfff /* the last bits of a score say which column has it */
    #define DEPENDENT 1e-9 /* a column with less of its squared length outside the span adds nothing */
    #define NEARLY_BEST 0.8 /* of the best score; such columns are taken without another pass over G */
    #define CLEARLY_BEYOND 1.001 /* the same, for the entries of y */
    #define ROUNDING 0x1p-48 /* of a sum of a few dozen terms, relative to their sizes */
    #define EACH_QUARTER _Pragma("GCC unroll 4") for (int v = 0; v < 4; v++)
    #define EACH_OF_TILE _Pragma("GCC unroll 3") for (int t = 0; t < TILE; t++)

    typedef double Quarter __attribute__((vector_size(2 * STRIP)));
    typedef int64_t QuarterBits __attribute__((vector_size(2 * STRIP)));
    typedef union { double at[4]; Quarter all; } Lanes;
    typedef union { double size; int64_t bits; } Score; /* sizes are in the order of their bits */
    typedef struct {
        int equations, rank, width; /* `width` is the number of columns, in whole strips */
        const double *G, *inverse_lengths, *ones, *zeros;
        const double *pseudo_inverse; /* strip by strip, with a row for each equation */
        double tolerance;

        int count, *chosen; /* the columns in use */
        const double **rows; /* theirs of G */
        double *factor; /* the inverse of the Cholesky factor of G on them, `rank` to a row */
        double *weights; /* on them: first w, then a */
        double *solution, *scratch;
        Score leaders[STRIP]; /* in the last `peak`, the best at each position of a strip */
    } Pursuit;

    /* H = B^T pseudo_inverse, where B has BATCH samples to a row */
    WIDEST static void least_squares(const Pursuit *s, const double *B, int samples, double *H) {
        for (int64_t start = 0; start < s->width; start += STRIP)
            for (int first = 0; first < samples; first += TILE) {
                const Quarter *strip = (const Quarter *) (s->pseudo_inverse + start * s->equations);
                const double *b = B + first;
                Quarter sums[TILE][4] = {{{0}}};
                for (int row = 0; row < s->equations; row++, strip += 4, b += BATCH)
                    EACH_QUARTER EACH_OF_TILE sums[t][v] += b[t] * strip[v];
                EACH_OF_TILE EACH_QUARTER ((Quarter *) (H + (first + t) * s->width + start))[v] = sums[t][v];
            }
    }

    /* The largest entry of |scale * (from - G weights)|, to twelve digits, and its column. */
    INLINE double peak(Pursuit *s, const double *from, const double *scale, int *column) {
        Lanes best[4] = {{{0}}};
        QuarterBits places = {0, 1, 2, 3}, size_bits = (QuarterBits) {0} + (INT64_MAX - PLACE_BITS);
        for (int start = 0; start < s->width; start += STRIP) {
            Quarter sums[4];
            EACH_QUARTER sums[v] = ((const Quarter *) (from + start))[v];
            for (int i = 0; i < s->count; i++)
                EACH_QUARTER sums[v] -= s->weights[i] * ((const Quarter *) (s->rows[i] + start))[v];
            EACH_QUARTER {
                QuarterBits size = (QuarterBits) (sums[v] * ((const Quarter *) (scale + start))[v]) & size_bits;
                Lanes score = {.all = (Quarter) (size | places | start)};
                _Pragma("GCC unroll 1") for (int lane = 0; lane < 4; lane++)
                    best[v].at[lane] = best[v].at[lane] > score.at[lane] ? best[v].at[lane] : score.at[lane];
            }
        }
        Score top = {0};
        EACH_QUARTER for (int lane = 0; lane < 4; lane++) {
            int64_t bits = s->leaders[4 * v + lane].bits = ((QuarterBits) best[v].all)[lane] | 4 * v;
            top.bits = bits > top.bits ? bits : top.bits;
        }
        *column = top.bits & PLACE_BITS;
        top.bits &= ~PLACE_BITS;
        return top.size;
    }

    /* List the columns of the leaders whose scores are above `size`, and count them. */
    INLINE int leaders_above(const Pursuit *s, double size, int *columns) {
        int count = 0;
        for (int i = 0; i < STRIP; i++) {
            columns[count] = s->leaders[i].bits & PLACE_BITS;
            count += s->leaders[i].size > size;
        }
        return count;
    }

    /* One entry of G weights. */
    INLINE double product_at(const Pursuit *s, int column) {
        double sum = 0;
        for (int i = 0; i < s->count; i++) sum += s->weights[i] * s->rows[i][column];
        return sum;
    }

    /* Use one more column, and change the weights so that G weights grows by `rise` there, and stays
       as it is at the others in use. Fails if the column depends on those. */
    INLINE int pin(Pursuit *s, int column, double rise) {
        int count = s->count;
        if (count == s->rank) return 0;
        const double *row = s->G + (int64_t) column * s->width;
        double *__restrict overlaps = s->scratch, *__restrict next = s->factor + count * s->rank;
        double outside = row[column];
        for (int i = 0; i < count; i++) overlaps[i] = s->rows[i][column], next[i] = 0;
        for (int i = 0; i < count; i++) {
            const double *__restrict earlier = s->factor + i * s->rank;
            double along = 0;
            for (int j = 0; j <= i; j++) along += earlier[j] * overlaps[j];
            for (int j = 0; j <= i; j++) next[j] -= along * earlier[j];
            outside -= along * along;
        }
        if (!(outside > DEPENDENT * row[column])) return 0;
        double step = rise / outside, unit = 1 / sqrt(outside);
        next[count] = 1, s->weights[count] = 0;
        for (int i = 0; i <= count; i++) s->weights[i] += step * next[i], next[i] *= unit;
        s->chosen[count] = column, s->rows[count] = row, s->count++;
        return 1;
    }

    /* Orthogonal matching pursuit: weights with G weights = h, if it finds any. */
    INLINE int guess(Pursuit *s, const double *h) {
        int best, others[STRIP];
        s->count = 0;
        double left = peak(s, h, s->inverse_lengths, &best), small = s->tolerance * left;
        if (!isfinite(left)) return 0;
        for (; !(left <= small); left = peak(s, h, s->inverse_lengths, &best)) {
            if (!pin(s, best, h[best] - product_at(s, best))) return 0;
            for (int i = leaders_above(s, NEARLY_BEST * left, others); i--;) {
                double missing = h[others[i]] - product_at(s, others[i]);
                if (fabs(missing) * s->inverse_lengths[others[i]] > NEARLY_BEST * left) pin(s, others[i], missing);
            }
        }
        /* A wrong choice on the way ends with no weight, and has no sign for the proof to meet. */
        int tried = s->count, kept = 0;
        for (int i = 0; i < tried; i++)
            if (fabs(s->weights[i]) > small * s->inverse_lengths[s->chosen[i]]) s->chosen[kept++] = s->chosen[i];
        if (kept == tried) return 1;
        for (s->count = 0; s->count < kept;) {
            int column = s->chosen[s->count];
            if (!pin(s, column, h[column] - product_at(s, column))) return 0;
        }
        return peak(s, h, s->inverse_lengths, &best) <= small;
    }

    /* Look for a y that has the solution's signs and no entry beyond 1. It starts as the shortest
       with those signs. Then its worst entries are pinned at 1, for as long as that can be done. */
    INLINE int prove(Pursuit *s, const double *h) {
        double norm = 0;
        for (int i = 0; i < s->count; i++) norm += fabs(s->solution[i]), s->weights[i] = 0;
        for (int i = 0; i < s->count; i++) {
            const double *row = s->factor + i * s->rank;
            double along = 0;
            for (int j = 0; j <= i; j++) along += copysign(1, s->solution[j]) * row[j];
            for (int j = 0; j <= i; j++) s->weights[j] += along * row[j];
        }
        for (int worst, others[STRIP];;) {
            double largest = peak(s, s->zeros, s->ones, &worst), bound = 0;
            for (int i = 0; i < s->count; i++) {
                bound += s->weights[i] * h[s->chosen[i]];
                largest += ROUNDING * fabs(s->weights[i]) / s->inverse_lengths[s->chosen[i]];
            }
            if (norm * largest <= bound * (1 + s->tolerance)) return 1;
            double y = product_at(s, worst);
            if (!pin(s, worst, copysign(1, y) - y)) return 0;
            for (int i = leaders_above(s, CLEARLY_BEYOND, others); i--;)
                if (fabs(y = product_at(s, others[i])) > CLEARLY_BEYOND) pin(s, others[i], copysign(1, y) - y);
        }
    }

    /* The size of the proved minimiser's support, or -1. It is in `chosen` and `solution`. */
    WIDEST static int minimise(Pursuit *s, const double *h) {
        if (!guess(s, h)) return -1;
        int size = s->count;
        memcpy(s->solution, s->weights, size * sizeof(double));
        return prove(s, h) ? size : -1;
    }
    """
    enum: STRIP, BATCH, PLACE_BITS
    ctypedef struct Pursuit:
        int equations, rank, width, count
        const double *G
        const double *inverse_lengths
        const double *ones
        const double *zeros
        const double *pseudo_inverse
        double tolerance
        int *chosen
        const double **rows
        double *factor
        double *weights
        double *solution
        double *scratch
    void least_squares(const Pursuit *, const double *, int, double *) nogil
    int minimise(Pursuit *, const double *) nogil

cdef double WORK_BETWEEN_CHECKS = 1e8  # multiplications; a few hundredths of a second
cdef double NEARLY_WHOLE = 1e-5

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

    def solve(self, const given[:, :] B, floating[:, ::1] W, bint integral, double tolerance, deadline):
        """Write each proved minimiser to its row of W, and say which samples have one.

        With `integral` it has to consist of integers.
        """
        cdef int[::1] chosen = np.empty(self.rank, np.intc)
        cdef size_t[::1] rows = np.empty(self.rank, np.uintp)
        cdef double[:, ::1] room = np.empty((3 + self.rank, self.rank))
        cdef double[:, ::1] batch = np.zeros((self.equations, BATCH)), H = aligned(BATCH, self.width)
        cdef unsigned char[::1] proved = np.zeros(len(W), np.uint8)
        cdef Pursuit s
        s.equations, s.rank, s.width, s.tolerance = self.equations, self.rank, self.width, tolerance
        s.G, s.pseudo_inverse = &self.G[0, 0], &self.pseudo_inverse[0, 0]
        s.inverse_lengths, s.ones, s.zeros = &self.vectors[0, 0], &self.vectors[1, 0], &self.vectors[2, 0]
        s.chosen, s.rows = &chosen[0], <const double **> &rows[0]
        s.weights, s.solution, s.scratch, s.factor = &room[0, 0], &room[1, 0], &room[2, 0], &room[3, 0]
        cdef Py_ssize_t sample, count, size, i, j
        cdef double work = 0
        with nogil:
            for sample in range(W.shape[0]):
                if sample % BATCH == 0:
                    count = min(BATCH, W.shape[0] - sample)
                    for i in range(self.equations):
                        for j in range(count):
                            batch[i, j] = B[i, sample + j]
                    least_squares(&s, &batch[0, 0], count, &H[0, 0])
                size = minimise(&s, &H[sample % BATCH, 0])
                if size >= 0 and (not integral or round_all(s.solution, size)):
                    proved[sample] = True
                    memset(&W[sample, 0], 0, W.shape[1] * sizeof(floating))
                    for i in range(size):
                        W[sample, chosen[i]] = s.solution[i]
                work += <double> s.width * (s.equations + s.count * s.count)
                if work > WORK_BETWEEN_CHECKS:
                    work = 0
                    with gil:
                        deadline.check()
        return np.asarray(proved).view(bool)


cdef bint round_all(double *weights, int count) noexcept nogil:
    """Whether all were integers, but for rounding errors."""
    cdef int i
    for i in range(count):
        if fabs(weights[i] - rint(weights[i])) > NEARLY_WHOLE:
            return False
        weights[i] = rint(weights[i])
    return True


cdef widened(matrix, Py_ssize_t width):
    return np.pad(matrix, ((0, 0), (0, width - matrix.shape[1])))


cdef aligned(Py_ssize_t rows, Py_ssize_t width):
    """Rows that begin on a cache line. Vector instructions rely on that."""
    room = np.empty(rows * width + 8)
    skip = -room.ctypes.data % 64 // 8
    return room[skip : skip + rows * width].reshape(rows, width)
