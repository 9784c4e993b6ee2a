/* When the search asks the memo, and what it does with the answer.
 *
 * Each level keeps an account of the work that its look-ups cost and save. A level that runs out
 * of credit does without them for a while, and then has another trial. */
#pragma once
#include "counts.h"
#include "tree.h"

enum {
    LOOK_UP_WORK = 500, /* a miss in the cache, and later a write */
    PAUSE_NODES = 32 * (MEMO_TRIAL / LOOK_UP_WORK), /* so failed trials take 1/32 of the nodes */
    MOST_CREDIT = 16 * MEMO_TRIAL, /* old gains must not pay for losses for ever */
    /* A look-up that is this many times cheaper than its node's search pays for itself: hits can
     * be long in coming, and it does no harm to wait. */
    NEGLIGIBLE = 32
};

INLINE bool wants_look_up(Tree *tree, int open) {
    Level *level = tree->levels + open;
    if (!level->pause) return tree->memo != NULL;
    level->pause--;
    return false;
}

INLINE void add_credit(Level *level, int64_t work) {
    level->credit = level->credit + work < MOST_CREDIT ? level->credit + work : MOST_CREDIT;
    if (level->credit < 0) level->pause = PAUSE_NODES, level->credit = MEMO_TRIAL;
}

/* Whether the count of the node at this depth is known. It is then in `tree->spare`. */
OUT_OF_LINE bool look_up(Tree *tree, int depth, int open) {
    const Problem *problem = &tree->problem;
    int64_t saved = memo_find(tree->memo, state_at(tree, depth), tree->spare);
    int cost = LOOK_UP_WORK + 8 * (problem->state_words + problem->items - problem->primary);
    add_credit(tree->levels + open, saved - (saved ? cost / 4 : cost));
    tree->work += saved ? cost / 4 : cost;
    if (!saved)
        for (int w = 0; w < tree->count_words; w++)
            tree->totals_before[(size_t)depth * tree->count_words + w] = tree->total[w];
    return saved;
}

/* Store the count of the node at this depth, whose search has ended. */
OUT_OF_LINE void remember(Tree *tree, int depth) {
    Node *node = tree->path + depth;
    Word *count = tree->totals_before + (size_t)depth * tree->count_words;
    uint64_t work = tree->work - node->work_before;
    /* A listing has to visit every cover, so it can only pass over what has none. */
    if (count_gain(count, tree->total, tree->count_words) && tree->listed) return;
    memo_store(tree->memo, state_at(tree, depth), count, work, tree->spare);
    add_credit(tree->levels + node->open, work / NEGLIGIBLE);
}
