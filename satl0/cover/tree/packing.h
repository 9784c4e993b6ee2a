/* When a node gets a table of its own: if the steps below it should save more than that costs. */
#pragma once
#include "tree.h"

enum {
    STEP_WORK = 60,    /* of any step, mostly for its mispredicted branches */
    PACKING_WORK = 100 /* the fixed part of the work of making a table */
};

INLINE int64_t table_step_work(int open, int words) {
    return STEP_WORK + (int64_t)(open + 8) * (words + 1) * 3 / 4;
}

INLINE float nodes_expected(const Tree *tree, const Node *node) {
    return tree->levels[node->open].nodes_per_branch * node->branches;
}

/* Keep a running mean, in which a level's latest nodes count most. */
INLINE void note_size(Tree *tree, const Node *node) {
    float *mean = &tree->levels[node->open].nodes_per_branch;
    *mean += ((float)(int64_t)(tree->nodes - node->nodes_before) / node->branches - *mean) / 8;
}

INLINE int64_t filling_work(const Problem *problem, int options, int words) {
    return (int64_t)options * (4 + 2 * mean_length(problem)) + table_size(problem, words) / 2;
}

INLINE void move_into(Node *node, Table table, int options) {
    node->table = table;
    for (int w = 0; w < table.words; w++) node->live[w] = below(options, w);
}

/* Judged by the node's first option: it reads its items' lists, and removes what is live there. */
INLINE int64_t list_step_work(const Tree *tree, Node copy) {
    const Problem *problem = &tree->problem;
    int option = next_on_lists(tree, &copy), live = problem->options - tree->lists.removed;
    int64_t read = 0, rivals = 0;
    for (int entry = problem->starts[option]; entry < problem->starts[option + 1]; entry++) {
        int item = problem->item[entry];
        read += problem->item_starts[item + 1] - problem->item_starts[item];
        rivals += tree->lists.count[item];
    }
    return STEP_WORK + READING_WORK * read +
           (rivals < live ? rivals : live) * removal_work(mean_length(problem));
}

OUT_OF_LINE void consider_leaving_lists(Tree *tree, Node *node) {
    const Problem *problem = &tree->problem;
    int options = problem->options - tree->lists.removed, words = words_for(options);
    if (words > tree->widest) return;
    int64_t cost = PACKING_WORK + problem->options + filling_work(problem, options, words);
    int64_t saving = list_step_work(tree, *node) - table_step_work(node->open, words);
    if (nodes_expected(tree, node) * saving < cost) return;

    Table table = table_at(problem, tree->tables, words);
    for (int option = 0, place = 0; place < options; option++) {
        table.option[place] = option;
        place += tree->lists.is_live[option];
    }
    table_fill(table, problem, options);
    node->live = tree->live_sets;
    move_into(node, table, options);
    tree->work += cost;
}

INLINE void consider_repacking(Tree *tree, Node *node, const Word *state, int words) {
    const Problem *problem = &tree->problem;
    int options = 0;
    for (int w = 0; w < words; w++) options += ones(node->live[w]);
    int narrower = words_for(options);
    if (4 * narrower > 3 * words) return;
    int64_t filling = filling_work(problem, options, narrower);
    int64_t extracting =
        3 * options + (int64_t)(node->open + problem->rows - problem->primary) * (2 + 2 * words);
    bool extracts = tree->can_extract && extracting < filling;
    int64_t cost = PACKING_WORK + (extracts ? extracting : filling);
    int64_t saving = table_step_work(node->open, words) - table_step_work(node->open, narrower);
    if (nodes_expected(tree, node) * saving < cost) return;

    Table wide = node->table;
    Table table = table_at(problem, wide.sets + table_size(problem, words), narrower);
    for (int w = 0, place = 0; w < words; w++)
        for (Word live = node->live[w]; live; live &= live - 1)
            table.option[place++] = wide.option[64 * w + lowest(live)];
    if (extracts)
        table_extract(table, problem, state, wide.sets, node->live, words);
    else
        table_fill(table, problem, options);
    move_into(node, table, options);
    tree->work += cost;
}
