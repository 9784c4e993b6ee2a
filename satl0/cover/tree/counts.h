/* Counts of several words, the lowest first. */
#pragma once
#include "problem.h"

/* Whether the sum fits. If not, it is too small, and so still a lower bound. */
INLINE bool count_add(Word *sum, const Word *term, int words) {
    bool carry = false;
    for (int w = 0; w < words; w++) {
        bool first = __builtin_add_overflow(sum[w], term[w], &sum[w]);
        carry = first | __builtin_add_overflow(sum[w], (Word)carry, &sum[w]);
    }
    return !carry;
}

INLINE bool count_add_one(Word *sum, int words) {
    for (int w = 0; w < words; w++)
        if (++sum[w]) return true;
    return false;
}

/* Replace `earlier` by what has been added to it to make `later`. Whether that is more than 0. */
INLINE bool count_gain(Word *earlier, const Word *later, int words) {
    bool borrow = false;
    Word any = 0;
    for (int w = 0; w < words; w++) {
        bool first = __builtin_sub_overflow(later[w], earlier[w], &earlier[w]);
        borrow = first | __builtin_sub_overflow(earlier[w], (Word)borrow, &earlier[w]);
        any |= earlier[w];
    }
    return any != 0;
}
