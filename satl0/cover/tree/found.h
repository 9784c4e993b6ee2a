/* What a search has found: the number of covers, and when it lists, the covers themselves. */
#pragma once
#include "counts.h"
#include "credit.h"
#include "memo.h"

typedef enum { RUNNING, PAUSED, EXHAUSTED, OVERFLOWED } Outcome;

typedef struct {
    int32_t count_words;
    Word *total;
    /* When listing: the options of each cover, and where each cover ends. */
    int32_t *listed, *listed_ends;
    int32_t listed_covers, room_for_covers, room_for_options;
    int32_t longest_cover; /* in options */
} Found;

INLINE int32_t *place_for_a_cover(const Found *found) {
    return found->listed + found->listed_ends[found->listed_covers];
}

/* So many options were written to that place. The search pauses if another cover might not fit. */
INLINE Outcome end_cover(Found *found, int options) {
    int end = found->listed_ends[found->listed_covers] + options;
    found->listed_ends[++found->listed_covers] = end;
    bool is_full = found->listed_covers == found->room_for_covers ||
                   end + found->longest_cover > found->room_for_options;
    return is_full ? PAUSED : RUNNING;
}

/* Add the count of a sub-problem that the memo knew. */
OUT_OF_LINE Outcome add_remembered(Found *found, const Word *count) {
    return count_add(found->total, count, found->count_words) ? RUNNING : OVERFLOWED;
}

/* Store the count of a sub-problem, whose search began at the total `before` and took this work.
 * `before` and `spare` are overwritten. */
INLINE void remember_gain(const Found *found, Word *before, Memo *memo, const Word *state,
                          uint64_t work, Account *account, Word *spare) {
    /* A listing has to visit every cover, so it can only pass over what has none. */
    if (count_gain(before, found->total, found->count_words) && found->listed) return;
    memo_store(memo, state, before, work, spare);
    add_credit(account, work / NEGLIGIBLE);
}
