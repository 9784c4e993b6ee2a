/* Whether the nodes at one level of a search should ask the memo.
 *
 * Each level keeps an account of the work that its look-ups cost and save. A level that runs out
 * of credit does without them for a while, and then has another trial. */
#pragma once
#include "problem.h"

enum {
    MEMO_TRIAL = 1 << 21, /* work that look-ups at one level may lose before they pause */
    LOOK_UP_WORK = 500,   /* a miss in the cache, and later a write */
    PAUSE_NODES = 32 * (MEMO_TRIAL / LOOK_UP_WORK), /* so failed trials take 1/32 of the nodes */
    MOST_CREDIT = 16 * MEMO_TRIAL, /* old gains must not pay for losses for ever */
    /* A look-up that is this many times cheaper than its node's search pays for itself: hits can
     * be long in coming, and it does no harm to wait. */
    NEGLIGIBLE = 32
};

typedef struct {
    int32_t pause;  /* nodes that are to pass without a look-up */
    int64_t credit; /* the work that look-ups have saved, less their cost */
} Account;

#define NEW_ACCOUNT ((Account){.credit = MEMO_TRIAL})

INLINE bool allows_look_up(Account *account) {
    if (!account->pause) return true;
    account->pause--;
    return false;
}

INLINE void add_credit(Account *account, int64_t work) {
    account->credit = account->credit + work < MOST_CREDIT ? account->credit + work : MOST_CREDIT;
    if (account->credit < 0) *account = (Account){PAUSE_NODES, MEMO_TRIAL};
}

/* Book a look-up that saved so much work, or none. Returns what it cost: a hit needs no write. */
INLINE int book_look_up(Account *account, int64_t saved, int cost_of_a_miss) {
    int cost = saved ? cost_of_a_miss / 4 : cost_of_a_miss;
    add_credit(account, saved - cost);
    return cost;
}
