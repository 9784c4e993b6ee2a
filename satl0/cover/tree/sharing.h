/* How a tree hands a part of its work to another thread's. */
#pragma once
#include "tree.h"

/* Put the untried options of a node into `options`, in rising order. Returns how many there are. */
static int untried_options(Tree *tree, Node copy, int32_t *options) {
    int found = 0;
    if (copy.table.words) {
        for (int option; (option = next_in_table(&copy, copy.table.words)) >= 0;)
            options[found++] = option;
        return found;
    }
    /* The flags are those of the deepest node on the lists. What was removed since is live here. */
    Lists *lists = &tree->lists;
    if (copy.next == copy.end) return 0;
    for (int at = copy.mark; at < lists->removed; at++) lists->is_live[lists->trail[at]] = 1;
    for (int option; (option = next_on_lists(tree, &copy)) >= 0;) options[found++] = option;
    for (int at = copy.mark; at < lists->removed; at++) lists->is_live[lists->trail[at]] = 0;
    return found;
}

/* Give away the later half of the untried options of the highest node that has any, if there is
 * one. The share's prefix is the path down to that node. `spare` has room for every option. */
static bool tree_give_away(Tree *tree, Share *share, int32_t *spare) {
    /* The current node keeps its options, or two threads could pass them back and forth. */
    for (int depth = 0; depth < tree->depth; depth++) {
        Node *node = tree->path + depth;
        int untried = untried_options(tree, *node, spare);
        if (!untried) continue;
        *share = (Share){depth, node->item, spare[untried / 2], node->limit};
        node->limit = share->first;
        /* This tree will see only a part of their counts. */
        for (int above = 0; above <= depth; above++) tree->path[above].remember = false;
        return true;
    }
    return false;
}
