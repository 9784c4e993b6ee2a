/* Which option the search decides next. */
#pragma once
#include "cells.h"

enum { NEEDS_NOTHING = INT32_MAX, ITEMS_IN_A_BLOCK = 64 /* compared without a branch */ };

typedef struct {
    int32_t item;
    int32_t spare; /* how many of its live options it can do without; negative if it is short */
} Neediest;

INLINE int spare_options(const Cells *cells, int item) {
    return cells->need[item] > 0 ? cells->size[item] - cells->need[item] : NEEDS_NOTHING;
}

/* The first item with the fewest options to spare, or one that has none. */
INLINE Neediest neediest_item(Cells *cells) {
    int primary = cells->problem.primary, first = 0;
    Neediest best = {0, NEEDS_NOTHING};
    for (; first < primary && best.spare > 0; first += ITEMS_IN_A_BLOCK) {
        int end = first + ITEMS_IN_A_BLOCK < primary ? first + ITEMS_IN_A_BLOCK : primary;
        int least = NEEDS_NOTHING;
        for (int item = first; item < end; item++) {
            int spare = spare_options(cells, item);
            least = spare < least ? spare : least;
        }
        if (least < best.spare) best = (Neediest){first, least};
    }
    if (best.spare != NEEDS_NOTHING)
        while (spare_options(cells, best.item) != best.spare) best.item++;
    cells->work += first;
    return best;
}

/* The item's first live option, or if no item needs any, the first of all. Always taking the first
 * lets different paths reach the same sub-problem, which the memo then knows. */
INLINE int first_live_option(Cells *cells, Neediest neediest) {
    const BoundedProblem *problem = &cells->problem;
    if (neediest.spare == NEEDS_NOTHING || cells->size[neediest.item] == live_options(cells)) {
        int w = 0;
        while (!cells->state[w]) w++;
        cells->work += w;
        return 64 * w + lowest(cells->state[w]);
    }
    const int32_t *members = cells->members + problem->item_starts[neediest.item];
    int entry = INT32_MAX, size = cells->size[neediest.item];
    for (int at = 0; at < size; at++) entry = members[at] < entry ? members[at] : entry;
    cells->work += size / 2;
    return problem->option[entry];
}
