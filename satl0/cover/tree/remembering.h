/* How the search asks the memo, and what it does with the answer. */
#pragma once
#include "tree.h"

INLINE bool wants_look_up(Tree *tree, int open) {
    return allows_look_up(&tree->levels[open].account) && tree->memo;
}

/* Whether the count of the node at this depth is known. It is then in `tree->spare`. */
OUT_OF_LINE bool look_up(Tree *tree, int depth, int open) {
    const Problem *problem = &tree->problem;
    int words = tree->found.count_words;
    int64_t saved = memo_find(tree->memo, state_at(tree, depth), tree->spare);
    int cost = LOOK_UP_WORK + 8 * (problem->state_words + problem->items - problem->primary);
    tree->work += book_look_up(&tree->levels[open].account, saved, cost);
    if (!saved)
        for (int w = 0; w < words; w++)
            tree->totals_before[(size_t)depth * words + w] = tree->found.total[w];
    return saved;
}

/* Store the count of the node at this depth, whose search has ended. */
OUT_OF_LINE void remember(Tree *tree, int depth) {
    Node *node = tree->path + depth;
    Word *before = tree->totals_before + (size_t)depth * tree->found.count_words;
    remember_gain(&tree->found, before, tree->memo, state_at(tree, depth),
                  tree->work - node->work_before, &tree->levels[node->open].account, tree->spare);
}
