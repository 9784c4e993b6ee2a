# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""The sweeps over X's blocks that `block_descent.py` describes.

A block is unpacked once in a sweep, and all samples then use it from the cache. Its variables are
numbered from 0 by their `place`. Y is the upper half of X, and E is C - D.

A column's *slope* is the derivative of the squared residual by its weight. A visit to a block moves
weight from the used column of highest slope to the column of lowest slope, a few times over. Each
sample has two residuals: that of its weights, and that of its *rounding*, which gives each block's
whole weight to its heaviest column. `broken` counts the equations that the rounding misses.
"""

from libc.stdint cimport int32_t, int64_t

import numpy as np

cdef extern from *:
    """
    #include "vectors.h"
    #define MOST_WIDTH 64 /* columns in a block; a power of two */
    #define NONE -1
    #define LEVEL 1e-3f /* slopes that differ by less are not worth a move */
    #define FAR 1e30f /* a slope that is never the best */
    #define EACH_LANE _Pragma("GCC unroll 1") for (int lane = 0; lane < 8; lane++)

    typedef float Eight __attribute__((vector_size(32), aligned(4)));
    typedef int32_t EightBits __attribute__((vector_size(32), aligned(4)));
    typedef union { float at[8]; Eight all; } Lanes;
    typedef struct { float of_weights, of_rounding; } Residual;
    typedef struct { int32_t row, place; float value; } Entry;
    typedef struct {
        const int32_t *X_starts, *X_rows, *E_starts, *E_rows;
        const float *E_values;
        const int32_t *columns, *bounds; /* block k has columns[bounds[k] : bounds[k + 1]] of X */
        int32_t variables, blocks, samples, moves;
        float relaxation;
        const float *signs; /* by block and sample, like `heaviest` */
        int32_t *heaviest, *broken;
        float *weights; /* by block, sample and column */
        int32_t most_width; /* in whole vectors, like `width` and `length` below */
        Residual *residuals; /* by row and sample */

        /* The unpacked block. */
        int32_t columns_used, width, size, length, entry_count;
        int32_t *place_of, *sharing; /* by variable; and by row, how many of the entries it has */
        Entry *entries; /* of E, on its variables */
        float *by_place; /* Y, with `width` to a row */
        /* For each column, `length` numbers: how its weight changes the slopes, and then y. */
        float *effects;
        float *state, *by_variable;
    } Descent;

    /* sums = Y^T by_variable */
    INLINE void to_columns(const Descent *s, const float *by_variable, float *sums) {
        for (int j = 0; j < s->width; j += 8) {
            Eight sum = {0};
            for (int place = 0; place < s->size; place++)
                sum += by_variable[place] * *(const Eight *) (s->by_place + place * s->width + j);
            *(Eight *) (sums + j) = sum;
        }
    }

    /* The column with the least of `sign * values`, among those whose `allowed` is positive. */
    INLINE int least(const Descent *s, const float *values, float sign, const float *allowed) {
        Lanes best = {.all = (Eight) {0} + FAR};
        for (int j = 0; j < s->width; j += 8) {
            Lanes key = {.all = sign * *(const Eight *) (values + j)};
            if (allowed) EACH_LANE key.at[lane] += allowed[j + lane] > 0 ? 0 : FAR;
            /* The last bits of a key say which column has it. */
            key.all = (Eight) (((EightBits) key.all & -MOST_WIDTH) | (EightBits) {0, 1, 2, 3, 4, 5, 6, 7} | j);
            EACH_LANE best.at[lane] = best.at[lane] < key.at[lane] ? best.at[lane] : key.at[lane];
        }
        union { float key; int32_t bits; } found = {best.at[0]};
        for (int lane = 1; lane < 8; lane++) found.key = found.key < best.at[lane] ? found.key : best.at[lane];
        return found.bits & (MOST_WIDTH - 1);
    }

    INLINE void unpack(Descent *s, int block) {
        const int32_t *columns = s->columns + s->bounds[block], *first = s->X_rows + s->X_starts[*columns];
        int n = s->variables, count = 0, used = s->bounds[block + 1] - s->bounds[block];
        int size = s->X_starts[*columns + 1] - s->X_starts[*columns], width = (used + 7) & -8;
        int length = width + ((size + 7) & -8);
        for (int place = 0; place < size; place++) {
            int variable = first[place] % n;
            s->place_of[variable] = place;
            for (int at = s->E_starts[variable]; at < s->E_starts[variable + 1]; at++) {
                s->entries[count++] = (Entry) {s->E_rows[at], place, s->E_values[at]};
                s->sharing[s->E_rows[at]]++;
            }
        }
        s->columns_used = used, s->width = width, s->size = size, s->length = length, s->entry_count = count;

        /* A variable's stiffness bounds the curvature of the squared residual along it. A row with
           k of the block's variables counts k times, because the square of a sum of k terms is at
           most k times the sum of their squares. */
        float *stiffness = memset(s->state, 0, size * sizeof(float));
        for (const Entry *entry = s->entries; entry < s->entries + count; entry++)
            stiffness[entry->place] += entry->value * entry->value * s->sharing[entry->row];
        for (int at = 0; at < count; at++) s->sharing[s->entries[at].row] = 0;

        memset(s->by_place, 0, size * width * sizeof(float));
        memset(s->effects, 0, used * length * sizeof(float));
        for (int j = 0; j < used; j++) {
            const int32_t *rows = s->X_rows + s->X_starts[columns[j]];
            for (int at = 0; at < size; at++) {
                int in_y = rows[at] < n, place = s->place_of[rows[at] - n * !in_y];
                s->by_place[place * width + j] = s->effects[j * length + width + place] = in_y;
            }
        }
        for (int j = 0; j < used; j++) {
            float *effect = s->effects + j * length;
            for (int place = 0; place < size; place++) s->by_variable[place] = stiffness[place] * effect[width + place];
            to_columns(s, s->by_variable, effect);
        }
    }

    /* Move weight from one column to another, and update the slopes and the change in y. */
    INLINE void move(Descent *s, float *weights, int from, int to, float amount) {
        const float *less = s->effects + from * s->length, *more = s->effects + to * s->length;
        for (int at = 0; at < s->length; at += 8)
            *(Eight *) (s->state + at) += amount * (*(const Eight *) (more + at) - *(const Eight *) (less + at));
        weights[from] -= amount, weights[to] += amount;
    }

    /* A block's weights start on the one column that fits best. */
    INLINE void start(Descent *s, float *weights) {
        float costs[MOST_WIDTH];
        for (int j = 0; j < s->width; j++)
            costs[j] = j < s->columns_used ? s->state[j] + 0.5f * s->effects[j * s->length + j] : FAR;
        int best = least(s, costs, 1, NULL);
        for (int at = 0; at < s->length; at++) s->state[at] += s->effects[best * s->length + at];
        weights[best] = 1;
    }

    /* Give all weight to another column in the rounded solution, and count what that breaks. */
    INLINE void round_to(Descent *s, int sample, float sign, int before, int after) {
        const float *y = s->effects + s->width;
        int broken = 0;
        for (const Entry *entry = s->entries; entry < s->entries + s->entry_count; entry++) {
            float *residual = &s->residuals[(int64_t) entry->row * s->samples + sample].of_rounding;
            float old = before == NONE ? 0 : y[before * s->length + entry->place];
            broken -= *residual != 0;
            *residual += sign * entry->value * (y[after * s->length + entry->place] - old);
            broken += *residual != 0;
        }
        s->broken[sample] += broken;
    }

    INLINE void improve(Descent *s, int64_t block, int sample) {
        int64_t slot = block * s->samples + sample, samples = s->samples;
        float sign = s->signs[slot], *weights = s->weights + slot * s->most_width;
        float *slopes = s->state, *change = s->state + s->width;
        Residual *residuals = s->residuals + sample;
        const Entry *end = s->entries + s->entry_count;
        for (int at = 0; at < s->length - s->width; at += 8)
            *(Eight *) (change + at) = *(Eight *) (s->by_variable + at) = (Eight) {0};
        for (const Entry *entry = s->entries; entry < end; entry++)
            s->by_variable[entry->place] += s->relaxation * sign * entry->value * residuals[entry->row * samples].of_weights;
        to_columns(s, s->by_variable, slopes);
        for (int j = s->columns_used; j < s->width; j++) slopes[j] = FAR / 2;

        if (s->heaviest[slot] == NONE) start(s, weights);
        for (int moves = 0; moves < s->moves; moves++) {
            int to = least(s, slopes, 1, NULL), from = least(s, slopes, -1, weights);
            float gain = slopes[from] - slopes[to];
            if (!(gain > LEVEL)) break;
            const float *less = s->effects + from * s->length, *more = s->effects + to * s->length;
            float bend = less[from] + more[to] - 2 * less[to], best = gain / bend;
            move(s, weights, from, to, best < weights[from] ? best : weights[from]);
        }
        for (const Entry *entry = s->entries; entry < end; entry++)
            residuals[entry->row * samples].of_weights += sign * entry->value * change[entry->place];
        int heaviest = least(s, weights, -1, NULL);
        if (heaviest != s->heaviest[slot]) round_to(s, sample, sign, s->heaviest[slot], heaviest);
        s->heaviest[slot] = heaviest;
    }

    WIDEST static void sweep(const Descent *given, const int32_t *samples, int count) {
        Descent s = *given;
        for (int64_t block = 0; block < s.blocks; block++) {
            unpack(&s, block);
            for (int at = 0; at < count; at++)
                if (s.signs[block * s.samples + samples[at]]) improve(&s, block, samples[at]);
        }
    }
    """
    enum: MOST_WIDTH, NONE
    ctypedef struct Residual:
        pass
    ctypedef struct Entry:
        pass
    ctypedef struct Descent:
        const int32_t *X_starts
        const int32_t *X_rows
        const int32_t *E_starts
        const int32_t *E_rows
        const float *E_values
        const int32_t *columns
        const int32_t *bounds
        int32_t variables, blocks, samples, moves, most_width
        float relaxation
        const float *signs
        int32_t *heaviest
        int32_t *broken
        float *weights
        Residual *residuals
        int32_t *place_of
        int32_t *sharing
        Entry *entries
        float *by_place
        float *effects
        float *state
        float *by_variable
    void sweep(const Descent *, const int32_t *, int) nogil

WIDEST_BLOCK = MOST_WIDTH


def find_blocks(X):
    """The block of each column and of each variable. None unless X's columns are assignments to
    sets of variables that are equal or disjoint. A variable in no column has the block -1."""
    cdef const int32_t[::1] starts = X.indptr, rows = X.indices
    cdef int32_t n = X.shape[0] // 2, column, entry, variable, known, blocks = 0
    cdef int32_t[::1] of_column = np.empty(X.shape[1], np.int32), size = np.empty_like(of_column)
    cdef int32_t[::1] of_variable = np.full(n, NONE, np.int32), last_column = of_variable.copy()
    cdef bint fits = np.diff(starts).all()
    with nogil:
        for column in range(of_column.shape[0]):
            if not fits:
                break
            known = of_column[column] = of_variable[rows[starts[column]] % n]
            if known == NONE:
                of_column[column], size[blocks] = blocks, starts[column + 1] - starts[column]
                blocks += 1
            fits = size[of_column[column]] == starts[column + 1] - starts[column]
            for entry in range(starts[column], starts[column + 1]):
                variable = rows[entry] - n * (rows[entry] >= n)
                fits &= (of_variable[variable] == known) & (last_column[variable] != column)
                of_variable[variable], last_column[variable] = of_column[column], column
    return (np.asarray(of_column), np.asarray(of_variable)) if fits else None


cdef class Weights:
    """The method's state for some samples. X and E are in CSC form, with indices of 32 bits.

    `residual` is that of y = 0. `heaviest` gives a column within each block, for each sample.
    """

    cdef Descent descent
    cdef list arrays
    cdef readonly object heaviest, broken

    def __init__(self, X, E, columns, bounds, signs, residual, float relaxation, int moves):
        cdef Descent *s = &self.descent
        self.arrays = []
        s.X_starts, s.X_rows = self.integers(X.indptr), self.integers(X.indices)
        s.E_starts, s.E_rows = self.integers(E.indptr), self.integers(E.indices)
        s.E_values, s.signs = self.floats(E.data), self.floats(signs)
        s.columns, s.bounds = self.integers(columns), self.integers(bounds)
        s.variables, (s.blocks, s.samples) = E.shape[1], signs.shape
        s.relaxation, s.moves = relaxation, moves
        self.heaviest = np.full(signs.shape, NONE, np.int32)
        self.broken = np.count_nonzero(residual, axis=0).astype(np.int32)
        s.heaviest, s.broken = self.integers(self.heaviest), self.integers(self.broken)
        s.residuals = <Residual *> self.floats(np.stack([residual, residual], axis=2))

        s.most_width = width = (np.diff(bounds).max() + 7) & -8
        size = (np.diff(X.indptr).max() + 7) & -8
        s.weights = self.floats(np.zeros(signs.size * width, np.float32))
        s.place_of, s.sharing = self.integers(np.zeros(E.shape[1])), self.integers(np.zeros(E.shape[0]))
        s.entries = <Entry *> self.integers(np.empty(3 * E.nnz, np.int32))
        s.by_place, s.effects = self.floats(np.zeros(size * width)), self.floats(np.zeros(width * (width + size)))
        s.state, s.by_variable = self.floats(np.zeros(width + size)), self.floats(np.zeros(size))

    cdef int32_t *integers(self, array) except? NULL:
        cdef const int32_t[::1] kept = np.ascontiguousarray(array, np.int32).ravel()
        self.arrays.append(kept)
        return <int32_t *> &kept[0]

    cdef float *floats(self, array) except? NULL:
        cdef const float[::1] kept = np.ascontiguousarray(array, np.float32).ravel()
        self.arrays.append(kept)
        return <float *> &kept[0]

    def sweep(self, const int32_t[::1] samples):
        """Improve each block once, in these samples."""
        with nogil:
            sweep(&self.descent, &samples[0], samples.shape[0])
