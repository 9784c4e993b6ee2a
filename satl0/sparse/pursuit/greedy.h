/* The quick guess: orthogonal matching pursuit. */
#pragma once
#include "state.h"

#define NEARLY_BEST 0.8 /* of the best score; such columns are taken without another pass over G */
/* A guess is given up once it has more columns than this and than half the rank, since it is then
   rarely the minimiser. */
#define ALWAYS_TRIED 16

INLINE int fit_column(Pursuit *s, const double *h, int column) {
    return pin(s, column, h[column] - product_at(s, column));
}

/* Drop the columns that were chosen but ended with no weight. The proof would otherwise have to
   match their signs, which mean nothing. Gives whether the other columns still fit h. */
INLINE int drop_idle_columns(Pursuit *s, const double *h, double small) {
    int tried = s->count, kept = 0, worst;
    for (int i = 0; i < tried; i++) {
        int column = s->chosen[i];
        if (fabs(s->weights[i]) > small * s->inverse_lengths[column]) s->chosen[kept++] = column;
    }
    if (kept == tried) return 1;
    for (s->count = 0; s->count < kept;)
        if (!fit_column(s, h, s->chosen[s->count])) return 0;
    return peak(s, h, s->inverse_lengths, &worst) <= small;
}

/* Whether it finds a `solution` with G w = h. A residual up to `*small` counts as none. */
INLINE int guess_greedily(Pursuit *s, const double *h, double *small) {
    int best, others[STRIP];
    s->count = 0;
    double left = peak(s, h, s->inverse_lengths, &best);
    *small = isfinite(left) ? s->tolerance * left : -1;
    for (; !(left <= *small); left = peak(s, h, s->inverse_lengths, &best)) {
        if (s->count > ALWAYS_TRIED && s->count > s->rank / 2) return 0;
        if (!fit_column(s, h, best)) return 0;
        for (int i = leaders_above(s, NEARLY_BEST * left, others); i--;) {
            int column = others[i];
            double missing = h[column] - product_at(s, column);
            if (fabs(missing) * s->inverse_lengths[column] > NEARLY_BEST * left) pin(s, column, missing);
        }
    }
    if (!drop_idle_columns(s, h, *small)) return 0;
    for (int i = 0; i < s->count; i++) s->signs[i] = copysign(1, s->solution[i] = s->weights[i]);
    return 1;
}
