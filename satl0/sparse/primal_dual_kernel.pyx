# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Primal-dual steps on sixteen right-hand sides at once. Each is a lane of every vector.

Neighbouring columns with the same rows, as those of a curriculum's block have, form a panel. A row's
lanes are then loaded once for the whole panel.
"""

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcmp

import numpy as np

cdef extern from *:
    """
    #include "vectors.h"
    #define LANE_COUNT 16
    #define PANEL 4 /* columns; their sums fill half the registers */
    #define ROUNDER 12582912.0f /* 1.5 * 2^23: adding it leaves no bits for a fraction */
    /* Unrolled early, a loop over the lanes would not become vector instructions. */
    #define EACH_LANE _Pragma("GCC unroll 1") for (int lane = 0; lane < LANE_COUNT; lane++)
    #define EACH_COLUMN _Pragma("GCC unroll 4") for (int j = 0; j < width; j++)

    typedef float Half __attribute__((vector_size(2 * LANE_COUNT)));
    typedef union { float at[LANE_COUNT]; Half half[2]; } Lanes;
    typedef struct {
        int64_t row_count, column_count;
        const int64_t *starts;
        const int32_t *rows;
        const float *values, *steps;
        const int32_t *alike; /* for each column, how many from it on have its rows */
        float threshold, relaxation, exact, settled;
        Lanes *b, *residual, *rounded_residual, *dual, *ahead, *w, *rounded;
        float open[LANE_COUNT]; /* 1 or 0; `rounded` stays as it is where 0 */
        float small_residual[LANE_COUNT];
        int solved[LANE_COUNT], moving[LANE_COUNT];
    } State;

    INLINE int any_lane(const Lanes *lanes, int width) {
        int used = 0;
        EACH_COLUMN EACH_LANE used |= lanes[j].at[lane] != 0;
        return used;
    }

    /* products = M[:, first : first + width]^T y */
    INLINE void gather(const State *s, int64_t first, int width, const Lanes *y, Lanes *products) {
        int64_t start = s->starts[first], length = s->starts[first + 1] - start;
        const float *values = s->values + start;
        Half low[PANEL] = {{0}}, high[PANEL] = {{0}};
        for (int64_t entry = 0; entry < length; entry++) {
            const Half *row = y[s->rows[start + entry]].half;
            EACH_COLUMN {
                low[j] += values[j * length + entry] * row[0];
                high[j] += values[j * length + entry] * row[1];
            }
        }
        EACH_COLUMN products[j].half[0] = low[j], products[j].half[1] = high[j];
    }

    /* sums += M[:, first : first + width] weights */
    INLINE void scatter(const State *s, int64_t first, int width, const Lanes *weights, Lanes *sums) {
        if (!any_lane(weights, width)) return;
        int64_t start = s->starts[first], length = s->starts[first + 1] - start;
        const float *values = s->values + start;
        const int32_t *rows = s->rows + start;
        for (int64_t entry = 0; entry < length; entry++) {
            Half *row = sums[rows[entry]].half, low = row[0], high = row[1];
            EACH_COLUMN {
                low += values[j * length + entry] * weights[j].half[0];
                high += values[j * length + entry] * weights[j].half[1];
            }
            row[0] = low, row[1] = high;
        }
    }

    /* Soft-threshold some weights, and update both residuals while the columns are cached. */
    INLINE void primal_step(const State *s, int64_t first, int width, int *__restrict moving) {
        Lanes slope[PANEL], share[PANEL], change[PANEL];
        gather(s, first, width, s->ahead, slope);
        EACH_COLUMN {
            float *__restrict w = s->w[first + j].at, *__restrict rounded = s->rounded[first + j].at;
            float step = s->steps[first + j], cut = s->threshold * step;
            float relaxation = s->relaxation, still = s->settled * cut;
            _Pragma("GCC ivdep") EACH_LANE {
                float moved = w[lane] - step * slope[j].at[lane], excess = fabsf(moved) - cut;
                float next = copysignf(0.5f * (excess + fabsf(excess)), moved);
                float nearest = (next + ROUNDER) - ROUNDER;
                moving[lane] |= fabsf(next - w[lane]) > still;
                share[j].at[lane] = relaxation * next;
                /* The 1e-6 flushes a dying weight to zero: subnormal numbers are slow. */
                w[lane] = (w[lane] + relaxation * (next - w[lane]) + 1e-6f) - 1e-6f;
                change[j].at[lane] = s->open[lane] * (nearest - rounded[lane]);
                rounded[lane] += change[j].at[lane];
            }
        }
        scatter(s, first, width, share, s->residual);
        scatter(s, first, width, change, s->rounded_residual);
    }

    /* Move the dual, and take from the residual the share that the next w will replace. */
    INLINE void dual_step(const State *s, int *__restrict moving) {
        float relaxation = s->relaxation;
        Lanes *residual = s->residual, *dual = s->dual, *ahead = s->ahead, *b = s->b;
        for (int64_t row = 0, rows = s->row_count; row < rows; row++) _Pragma("GCC ivdep") EACH_LANE {
            float r = residual[row].at[lane];
            moving[lane] |= fabsf(r) > s->small_residual[lane];
            ahead[row].at[lane] = dual[row].at[lane] + 2 * r;
            dual[row].at[lane] += relaxation * r;
            residual[row].at[lane] = (1 - relaxation) * r - relaxation * b[row].at[lane];
        }
    }

    INLINE void prefetch_rows(const State *s, int64_t column) {
        for (int64_t entry = s->starts[column]; entry < s->starts[column + 1]; entry++) {
            __builtin_prefetch(s->ahead + s->rows[entry]);
            __builtin_prefetch(s->residual + s->rows[entry]);
        }
    }

    WIDEST static void take_step(State *s) {
        int moving[LANE_COUNT] = {0}, missed[LANE_COUNT] = {0};
        dual_step(s, moving);
        for (int64_t column = 0; column < s->column_count;) {
            int64_t end = column + s->alike[column];
            if (end < s->column_count) prefetch_rows(s, end);
            for (; column + PANEL <= end; column += PANEL) primal_step(s, column, PANEL, moving);
            for (; column < end; column++) primal_step(s, column, 1, moving);
        }
        for (int64_t row = 0; row < s->row_count; row++)
            EACH_LANE missed[lane] |= !(fabsf(s->rounded_residual[row].at[lane]) < s->exact);
        EACH_LANE s->solved[lane] = !missed[lane], s->moving[lane] = moving[lane];
        EACH_LANE s->open[lane] = missed[lane];
    }
    """
    enum: LANE_COUNT
    ctypedef union Lanes:
        pass
    ctypedef struct State:
        int64_t row_count, column_count
        const int64_t *starts
        const int32_t *rows
        const float *values
        const float *steps
        const int32_t *alike
        float threshold, relaxation, exact, settled
        Lanes *b
        Lanes *residual
        Lanes *rounded_residual
        Lanes *dual
        Lanes *ahead
        Lanes *w
        Lanes *rounded
        float open[LANE_COUNT]
        float small_residual[LANE_COUNT]
        int solved[LANE_COUNT]
        int moving[LANE_COUNT]
    void take_step(State *) nogil

LANES = LANE_COUNT


cdef class Columns:
    """A matrix in CSC form that is not empty, with a step size for each column."""

    cdef const int64_t[::1] starts
    cdef const int32_t[::1] rows
    cdef const float[::1] values, steps
    cdef int32_t[::1] alike

    def __init__(self, M, const float[::1] steps):
        self.starts, self.rows = M.indptr.astype(np.int64), M.indices.astype(np.int32, copy=False)
        self.values, self.steps = M.data, steps
        self.alike = np.ones(len(steps), np.int32)
        cdef int64_t column
        with nogil:
            for column in range(steps.shape[0] - 2, -1, -1):
                if self.has_rows_of_next(column):
                    self.alike[column] += self.alike[column + 1]

    def labels(self):
        """Equal for neighbouring columns with the same rows."""
        return np.arange(len(self.alike)) + self.alike

    cdef bint has_rows_of_next(self, int64_t column) noexcept nogil:
        cdef int64_t start = self.starts[column], end = self.starts[column + 1]
        if self.starts[column + 2] - end != end - start:
            return False
        return not memcmp(&self.rows[start], &self.rows[end], (end - start) * sizeof(int32_t))


cdef class Iterates:
    """The method's state for M W = B, where B has at most LANES columns."""

    cdef State state
    cdef Columns M
    cdef readonly object w
    cdef object rounded, by_row
    cdef int count

    def __init__(self, Columns M, B, float threshold, float relaxation, float exact, float settled):
        cdef State *s = &self.state
        self.M, self.count = M, B.shape[1]
        s.row_count, s.column_count = len(B), len(M.steps)
        s.starts, s.rows, s.values = &M.starts[0], &M.rows[0], &M.values[0]
        s.steps, s.alike = &M.steps[0], &M.alike[0]
        s.threshold, s.relaxation, s.exact, s.settled = threshold, relaxation, exact, settled
        self.w, self.rounded = aligned_zeros(2, s.column_count)
        b, residual, rounded_residual, dual, ahead = self.by_row = aligned_zeros(5, s.row_count)
        b[:, :self.count] = B
        s.open = np.ones(LANES).tolist()
        s.small_residual = (settled * np.sqrt(np.einsum("rl,rl->l", b, b)).clip(0, 1)).tolist()
        residual -= b
        rounded_residual -= b
        s.w, s.rounded, s.dual, s.ahead = lanes(self.w), lanes(self.rounded), lanes(dual), lanes(ahead)
        s.b, s.residual, s.rounded_residual = lanes(b), lanes(residual), lanes(rounded_residual)

    def step(self):
        """Take one step. List the samples that are still moving and round to no solution."""
        with nogil:
            take_step(&self.state)
        return [i for i in range(self.count) if self.state.moving[i] and not self.state.solved[i]]

    def solutions(self):
        """The integer solution of each solved sample, and the last iterate of each other one."""
        solved = np.array(self.state.solved, bool)
        return (self.rounded if solved.all() else np.where(solved, self.rounded, self.w))[:, :self.count]


cdef aligned_zeros(int arrays, int64_t rows):
    """Each row is one cache line. Vector instructions rely on that alignment."""
    cdef int64_t size = arrays * rows * LANE_COUNT
    room = np.zeros(size + LANE_COUNT, np.float32)
    skip = -room.ctypes.data % sizeof(Lanes) // sizeof(float)
    return room[skip : skip + size].reshape(arrays, rows, LANE_COUNT)


cdef Lanes *lanes(float[:, ::1] array):
    return <Lanes *> &array[0, 0]
