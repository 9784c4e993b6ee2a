/* The least-squares solutions of a batch of samples; and for each a guess, and its proof. */
#pragma once
#include "greedy.h"
#include "homotopy.h"

#define TILE 3 /* samples that are multiplied at once; with a strip they fill the registers */
#define BATCH 48 /* samples whose least-squares solutions stay in the cache */
#define CLEARLY_BEYOND 1.001 /* such entries of y are pinned without another pass over G */
#define ROUNDING 0x1p-48 /* of a sum, relative to the sizes of its terms */
#define EACH_OF_TILE _Pragma("GCC unroll 3") for (int t = 0; t < TILE; t++)

enum { UNPROVED = -1, STOPPED = -2 };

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

/* Look for a y that has the solution's signs and no entry beyond 1. It starts as the shortest with
   those signs. Then its worst entries are pinned at 1, for as long as that can be done.
   Gives the number of columns in the solution, if it is proved. */
INLINE int prove(Pursuit *s, const double *h) {
    int size = s->count, worst, others[STRIP];
    double norm = 0;
    for (int i = 0; i < size; i++) norm += fabs(s->solution[i]);
    for (fit_signs(s);;) {
        double largest = peak(s, s->zeros, s->ones, &worst), bound = 0;
        for (int i = 0; i < s->count; i++) {
            bound += s->weights[i] * h[s->chosen[i]];
            largest += ROUNDING * fabs(s->weights[i]) / s->inverse_lengths[s->chosen[i]];
        }
        if (norm * largest <= bound * (1 + s->tolerance)) return size;
        double y = product_at(s, worst);
        if (!pin(s, worst, copysign(1, y) - y)) return UNPROVED;
        for (int i = leaders_above(s, CLEARLY_BEYOND, others); i--;) {
            y = product_at(s, others[i]);
            if (fabs(y) > CLEARLY_BEYOND) pin(s, others[i], copysign(1, y) - y);
        }
    }
}

WIDEST static int minimise_carefully(Pursuit *s, const double *h, double small) {
    return follow_the_path(s, h, small) ? prove(s, h) : UNPROVED;
}

/* The number of columns in the proved minimiser, which is in `chosen` and `solution`. */
WIDEST static int minimise(Pursuit *s, const double *h) {
    double small;
    int size = guess_greedily(s, h, &small) ? prove(s, h) : UNPROVED;
    if (size == UNPROVED && small > 0) size = minimise_carefully(s, h, small);
    return may_go_on(s, (double) s->equations * s->width) ? size : STOPPED;
}
