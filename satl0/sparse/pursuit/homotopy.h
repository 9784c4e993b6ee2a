/* The careful guess, by the homotopy method: follow the lasso's solution while its penalty falls to
   zero. The residual h - G w equals the penalty, up to sign, on the columns in use, and is smaller
   elsewhere. A column joins when it catches up, and leaves when its weight reaches zero. */
#pragma once
#include "state.h"

/* The limit on the steps, for each unit of rank. Two are usual, but ties can make a path cycle. */
#define STEPS_FOR_A_ROW 8
#define PARALLEL 1e-9 /* a column that gains on the penalty more slowly never catches up */
#define PATH_END 1e-3 /* of the tolerance; the rest of the way is taken in one step */
#define NO_WEIGHT 1e-13 /* a weight below this share of the first penalty counts as zero */

/* Stop using the column at this place. Rotations gather its entries of the factor in one row, which
   is then thrown away. */
INLINE void release(Pursuit *s, int place) {
    double *gathered = memset(s->scratch, 0, s->count * sizeof(double));
    memcpy(gathered, s->factor + place * s->rank, (place + 1) * sizeof(double));
    for (int i = place + 1; i < s->count; i++) {
        double *row = s->factor + i * s->rank, *above = row - s->rank;
        double length = hypot(gathered[place], row[place]);
        double cosine = gathered[place] / length, sine = row[place] / length;
        for (int j = 0; j <= i; j++) {
            double entry = row[j];
            row[j] = cosine * entry - sine * gathered[j];
            gathered[j] = cosine * gathered[j] + sine * entry;
        }
        memcpy(above, row, place * sizeof(double));
        memcpy(above + place, row + place + 1, (i - place) * sizeof(double));
        s->chosen[i - 1] = s->chosen[i], s->rows[i - 1] = s->rows[i];
        s->signs[i - 1] = s->signs[i], s->solution[i - 1] = s->solution[i];
    }
    s->count--;
}

/* The column that catches up first, if one does so within `*fall`, which then shrinks to that. */
INLINE int first_to_join(const Pursuit *s, double penalty, double *fall, double *sign) {
    int first = -1;
    for (int column = 0; column < s->width; column++)
        for (int side = -1; side <= 1; side += 2) {
            double behind = penalty - side * s->residual[column], gain = 1 - side * s->y[column];
            if (behind < *fall * gain && gain > PARALLEL)
                first = column, *fall = fmax(behind, 0) / gain, *sign = side;
        }
    return first;
}

/* The same for the place of the first weight that reaches zero. */
INLINE int first_to_leave(const Pursuit *s, double *fall) {
    int first = -1;
    for (int i = 0; i < s->count; i++) {
        double size = s->signs[i] * s->solution[i], loss = -s->signs[i] * s->weights[i];
        if (loss > 0 && size < *fall * loss) first = i, *fall = fmax(size, 0) / loss;
    }
    return first;
}

/* Whether it finds a `solution` whose residual is at most `small`. */
INLINE int follow_the_path(Pursuit *s, const double *h, double small) {
    int worst;
    s->count = 0;
    double start = peak(s, h, s->ones, &worst), penalty = 2 * start;
    memcpy(s->residual, h, s->width * sizeof(double));
    for (int steps = STEPS_FOR_A_ROW * s->rank;; steps--) {
        for (int at = 0; at < s->width; at += STRIP) {
            Quarter sums[4];
            subtract_strip(s, s->zeros, at, sums);
            EACH_QUARTER ((Quarter *) (s->y + at))[v] = -sums[v];
        }
        double fall = penalty, sign = 0;
        int joining = s->count < s->rank ? first_to_join(s, penalty, &fall, &sign) : -1;
        int leaving = first_to_leave(s, &fall);
        if (!(penalty - fall > PATH_END * s->tolerance * start)) break;
        if (!steps) return 0;
        penalty -= fall;
        for (int i = 0; i < s->count; i++) s->solution[i] += fall * s->weights[i];
        for (int column = 0; column < s->width; column++) s->residual[column] -= fall * s->y[column];
        if (leaving >= 0) {
            release(s, leaving);
            fit_signs(s);
        } else {
            if (!pin(s, joining, sign - s->y[joining])) return 0;
            s->signs[s->count - 1] = sign, s->solution[s->count - 1] = 0;
        }
    }
    for (int i = 0; i < s->count; i++) {
        double weight = s->solution[i] + penalty * s->weights[i];
        s->weights[i] = s->solution[i] = fabs(weight) > NO_WEIGHT * start ? weight : 0;
    }
    return peak(s, h, s->inverse_lengths, &worst) <= small;
}
