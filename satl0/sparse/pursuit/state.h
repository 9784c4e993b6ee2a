/* The columns in use, their weights, and the passes over G that all steps share.
   `pursuit_kernel.pyx` defines G, h, w, a and y. */
#pragma once
#include "../vectors.h"

#define STRIP 16 /* entries of a row that are summed at once, in four vectors */
#define PLACE_BITS 0xfff /* the last bits of a score say which column has it */
#define DEPENDENT 1e-9 /* a column with less of its squared length outside the span adds nothing */
#define WORK_BETWEEN_CHECKS 1e8 /* multiplications; a few hundredths of a second */
#define EACH_QUARTER _Pragma("GCC unroll 4") for (int v = 0; v < 4; v++)

typedef double Quarter __attribute__((vector_size(2 * STRIP)));
typedef int64_t QuarterBits __attribute__((vector_size(2 * STRIP)));
typedef union { double at[4]; Quarter all; } Lanes;
typedef union { double size; int64_t bits; } Score; /* sizes compare as their bits do */
typedef struct {
    int equations, rank, width; /* `width` is the number of columns, in whole strips */
    const double *G, *inverse_lengths, *ones, *zeros;
    const double *pseudo_inverse; /* strip by strip, with a row for each equation */
    double tolerance;

    int (*check)(void *), stopped; /* `check(deadline)` is -1 if the work has to end */
    void *deadline;
    double work; /* since the last check */

    int count, *chosen; /* the columns in use */
    const double **rows; /* theirs of G */
    double *factor; /* the inverse of the Cholesky factor of G on them, `rank` to a row */
    double *weights; /* on those columns: w during a guess, and a during its proof */
    double *solution, *signs, *scratch; /* also one entry for each column in use */
    double *residual, *y; /* `width` long, for the homotopy */
    Score leaders[STRIP]; /* in the last `peak`, the best at each position of a strip */
} Pursuit;

/* One strip of from - G weights. */
INLINE void subtract_strip(const Pursuit *s, const double *from, int start, Quarter *sums) {
    EACH_QUARTER sums[v] = ((const Quarter *) (from + start))[v];
    for (int i = 0; i < s->count; i++)
        EACH_QUARTER sums[v] -= s->weights[i] * ((const Quarter *) (s->rows[i] + start))[v];
}

/* The largest entry of |scale * (from - G weights)|, to twelve digits, and its column. */
INLINE double peak(Pursuit *s, const double *from, const double *scale, int *column) {
    Lanes best[4] = {{{0}}};
    QuarterBits places = {0, 1, 2, 3}, size_bits = (QuarterBits) {0} + (INT64_MAX - PLACE_BITS);
    for (int start = 0; start < s->width; start += STRIP) {
        Quarter sums[4];
        subtract_strip(s, from, start, sums);
        EACH_QUARTER {
            Quarter scaled = sums[v] * ((const Quarter *) (scale + start))[v];
            Lanes score = {.all = (Quarter) (((QuarterBits) scaled & size_bits) | places | start)};
            _Pragma("GCC unroll 1") for (int at = 0; at < 4; at++)
                best[v].at[at] = best[v].at[at] > score.at[at] ? best[v].at[at] : score.at[at];
        }
    }
    Score top = {0};
    EACH_QUARTER for (int at = 0; at < 4; at++) {
        int64_t bits = s->leaders[4 * v + at].bits = ((QuarterBits) best[v].all)[at] | 4 * v;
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

INLINE double dot(const double *left, const double *right, int count) {
    double sum = 0, parts[8] = {0};
    int at = 0;
    if (count >= 16) { /* eight sums can be added in parallel, and a single one can't */
        for (; at + 8 <= count; at += 8)
            for (int part = 0; part < 8; part++) parts[part] += left[at + part] * right[at + part];
        for (int part = 0; part < 8; part++) sum += parts[part];
    }
    for (; at < count; at++) sum += left[at] * right[at];
    return sum;
}

INLINE int may_go_on(Pursuit *s, double work) {
    if (!s->stopped && (s->work += work) > WORK_BETWEEN_CHECKS)
        s->work = 0, s->stopped = s->check(s->deadline) == -1;
    return !s->stopped;
}

/* Use one more column, and change the weights so that G weights grows by `rise` there, and stays as
   it is at the others in use. Fails if the column depends on those. */
INLINE int pin(Pursuit *s, int column, double rise) {
    int count = s->count;
    if (count == s->rank || !may_go_on(s, (count + 1.0) * s->width)) return 0;
    const double *row = s->G + (int64_t) column * s->width;
    double *__restrict overlaps = s->scratch, *__restrict next = s->factor + count * s->rank;
    double outside = row[column];
    for (int i = 0; i < count; i++) overlaps[i] = s->rows[i][column], next[i] = 0;
    for (int i = 0; i < count; i++) {
        const double *__restrict earlier = s->factor + i * s->rank;
        double along = dot(earlier, overlaps, i + 1);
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

/* The weights for which G weights equals `signs` on the columns in use. */
INLINE void fit_signs(Pursuit *s) {
    memset(s->weights, 0, s->count * sizeof(double));
    for (int i = 0; i < s->count; i++) {
        const double *row = s->factor + i * s->rank;
        double along = dot(row, s->signs, i + 1);
        for (int j = 0; j <= i; j++) s->weights[j] += along * row[j];
    }
}
