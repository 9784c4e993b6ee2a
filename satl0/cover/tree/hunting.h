/* Choices for a search that wants one cover, and is restarted often.
 *
 * It branches on the items that have caused dead ends (dom/wdeg: Boussemart et al. 2004), and first
 * tries the option that last covered the item, so that a restart keeps what went well. */
#pragma once
#include "tree.h"

#define TROUBLE_GROWTH 1.001f /* later dead ends count for more */
#define MOST_TROUBLE 1e20f    /* times any count, it still fits a float */

static void note_trouble(Tree *tree, int item) {
    tree->trouble[item] += tree->trouble_step;
    tree->trouble_step *= TROUBLE_GROWTH;
    if (tree->trouble_step < MOST_TROUBLE) return;
    /* Not down to 0, where an item could never be chosen. */
    for (int k = 0; k < tree->problem.primary; k++)
        tree->trouble[k] = (tree->trouble[k] + 1) / MOST_TROUBLE;
    tree->trouble_step = 1;
}

INLINE void note_success(Tree *tree, int option) {
    const Problem *problem = &tree->problem;
    for (int k = 0; k < problem->covers[option]; k++)
        tree->last_option[problem->item[problem->starts[option] + k]] = option;
}

/* Knuth's linear congruential generator, whose high bits are good enough. */
INLINE uint32_t random_below(Tree *tree, uint32_t end) {
    tree->random = tree->random * 6364136223846793005 + 1442695040888963407;
    return (tree->random >> 32) * end >> 32;
}

/* The option that last covered the node's item if it is live, and otherwise a random one. */
INLINE int favourite_option(Tree *tree, const Node *node) {
    int option = tree->last_option[node->item];
    if (option >= 0 && tree->lists.is_live[option]) return option;
    Node ahead = *node;
    for (int k = random_below(tree, node->branches); k >= 0; k--)
        option = next_on_lists(tree, &ahead);
    return option;
}
