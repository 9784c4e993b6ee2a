/* The search: branch on the primary item with the fewest live options (Knuth's Algorithm C).
 *
 * A step takes the next option of the current node. It either settles the child at once (a cover,
 * a dead end, or a count from the memo), or makes it the current node.
 *
 * A node holds its live options in one of two forms: on lists (lists.h) while its sub-problem is
 * large and sparse, and in a table of bit sets (table.h) once it is small or dense. packing.h says
 * when to change. A width is the number of words in such a bit set. */
#pragma once
#include "hunting.h"
#include "packing.h"
#include "remembering.h"
#include "sharing.h"

/* From this width on a step costs more than a look-up, which then comes first. That needs a
 * problem without secondary items, whose states don't depend on the live options. */
enum { EARLY_LOOK_UP_WORDS = 8 };

/* The options of the path above this depth are a cover. */
OUT_OF_LINE Outcome found_cover(Tree *tree, int depth) {
    Found *found = &tree->found;
    if (!count_add_one(found->total, found->count_words)) return OVERFLOWED;
    if (!found->listed) return RUNNING;
    int32_t *options = place_for_a_cover(found);
    for (int d = 0; d < depth; d++) options[d] = tree->path[d].option;
    tree->work += depth;
    return end_cover(found, depth);
}

INLINE Word *extend_state(Tree *tree, int depth, int option) {
    int words = tree->problem.state_words;
    const Word *state = state_at(tree, depth);
    const Word *added = tree->problem.option_rows + (size_t)option * words;
    Word *next = state_at(tree, depth + 1);
    for (int w = 0; w < words; w++) {
        next[w] = state[w] | added[w];
        __asm__(""); /* keeps the compiler from vectorising a loop of one or two turns */
    }
    return next;
}

INLINE void enter(Tree *tree, Node *node, Scarcest scarcest, int open, bool remember) {
    node->item = scarcest.item;
    node->branches = scarcest.options;
    node->limit = INT32_MAX;
    node->open = open;
    node->remember = remember;
    node->work_before = tree->work;
    node->nodes_before = tree->nodes;
    tree->depth++;
}

INLINE void leave(Tree *tree, const Node *node) {
    if (node->branches > 1) note_size(tree, node);
    if (node->remember) remember(tree, tree->depth);
    tree->depth--;
}

INLINE void begin_in_table(Node *node) {
    node->next = 0;
    node->untried = node->table.sets[node->item * node->table.words] & node->live[0];
}

INLINE Outcome step_in_table(Tree *tree, Node *node, int words) {
    const Problem *problem = &tree->problem;
    int option = next_in_table(node, words), depth = tree->depth + 1;
    if (option < 0) return leave(tree, node), RUNNING;
    node->option = option;
    tree->nodes++;
    int open = node->open - problem->covers[option];
    if (!open) return tree->work += STEP_WORK, found_cover(tree, depth);

    Word *state = extend_state(tree, depth - 1, option), *live = node->live + words;
    bool early = words >= EARLY_LOOK_UP_WORDS && problem->primary == problem->items;
    bool asks = early && wants_look_up(tree, open);
    if (asks && look_up(tree, depth, open)) return add_remembered(&tree->found, tree->spare);
    const Word *sets = node->table.sets;
    table_choose(sets, problem, option, node->live, live, words);
    Scarcest scarcest = table_scarcest(sets, problem, state, live, words);
    tree->work += table_step_work(open, words);
    if (!scarcest.options) return RUNNING;
    if (!early && scarcest.options > 1 && (asks = wants_look_up(tree, open))) {
        table_close_unused(sets, problem, state, live, words);
        if (look_up(tree, depth, open)) return add_remembered(&tree->found, tree->spare);
    }

    Node *child = node + 1;
    child->table = node->table;
    child->live = live;
    enter(tree, child, scarcest, open, asks);
    if (words > 1 && scarcest.options > 1) consider_repacking(tree, child, state, words);
    begin_in_table(child);
    return RUNNING;
}

INLINE void begin_on_lists(Tree *tree, Node *node) {
    node->next = tree->problem.item_starts[node->item];
    node->end = tree->problem.item_starts[node->item + 1];
    if (node->branches > 1) consider_leaving_lists(tree, node);
    if (node->table.words) begin_in_table(node);
}

/* Enter a node on the way to the tree's share, or the one whose options it shares. */
static void enter_share(Tree *tree, Node *node, int open) {
    const Problem *problem = &tree->problem;
    Share share = tree->share;
    int depth = tree->depth + 1, branches = 1;
    if (depth < share.depth) {
        int option = tree->prefix[depth];
        share = (Share){depth, problem->item[problem->starts[option]], option, option + 1};
    } else {
        branches = tree->lists.count[share.item];
    }
    enter(tree, node, (Scarcest){share.item, branches}, open, false);
    begin_on_lists(tree, node);
    /* Pass over the options before the first. */
    node->limit = share.limit;
    for (Node ahead = *node;; *node = ahead) {
        int words = ahead.table.words;
        int option = words ? next_in_table(&ahead, words) : next_on_lists(tree, &ahead);
        if (option < 0 || option >= share.first) return;
    }
}

/* Make the sub-problem that the lists hold the current node, unless it is settled at once. */
INLINE Outcome enter_on_lists(Tree *tree, int open) {
    const Problem *problem = &tree->problem;
    int depth = tree->depth + 1;
    if (!open) return found_cover(tree, depth);
    Node *node = tree->path + depth;
    *node = (Node){.option = -1, .favourite = -1, .mark = tree->lists.removed};
    if (depth <= tree->share.depth) return enter_share(tree, node, open), RUNNING;

    int item = lists_scarcest(&tree->lists, problem, &tree->work);
    if (!tree->lists.count[item]) return RUNNING;
    bool branches = tree->lists.count[item] > 1, asks = branches && wants_look_up(tree, open);
    if (asks) {
        lists_close_unused(&tree->lists, problem, state_at(tree, depth));
        if (look_up(tree, depth, open)) return add_remembered(&tree->found, tree->spare);
    }
    if (branches && tree->trouble)
        item = lists_most_troubled(&tree->lists, problem, tree->trouble, &tree->work);
    enter(tree, node, (Scarcest){item, tree->lists.count[item]}, open, asks);
    begin_on_lists(tree, node);
    return RUNNING;
}

INLINE Outcome step_on_lists(Tree *tree, Node *node) {
    const Problem *problem = &tree->problem;
    int option;
    if (node->option >= 0) lists_undo(&tree->lists, problem, node->option, node->mark);
    if (node->option < 0 && tree->trouble)
        option = node->favourite = favourite_option(tree, node);
    else
        option = next_on_lists(tree, node);
    if (option < 0) return leave(tree, node), RUNNING;
    node->option = option;
    tree->nodes++;
    tree->work += STEP_WORK + problem->state_words;
    int starved = lists_choose(&tree->lists, problem, option, &tree->work);
    if (starved >= 0) {
        if (tree->trouble) note_trouble(tree, starved);
        return RUNNING;
    }
    if (tree->trouble) note_success(tree, option);
    extend_state(tree, tree->depth, option);
    return enter_on_lists(tree, node->open - problem->covers[option]);
}

INLINE Outcome run_steps(Tree *tree, uint64_t work) {
    Outcome outcome = RUNNING;
    uint64_t end = tree->work + work;
    if (tree->at_start) outcome = enter_on_lists(tree, tree->problem.primary);
    tree->at_start = false;
    while (outcome == RUNNING && tree->depth >= 0 && tree->work < end) {
        Node *node = tree->path + tree->depth;
        int words = node->table.words;
        /* Most steps are in narrow tables, whose loops the compiler unrolls for each width. */
        if (words == 1) outcome = step_in_table(tree, node, 1);
        else if (words == 2) outcome = step_in_table(tree, node, 2);
        else if (words == 3) outcome = step_in_table(tree, node, 3);
        else if (words == 4) outcome = step_in_table(tree, node, 4);
        else if (words) outcome = step_in_table(tree, node, words);
        else outcome = step_on_lists(tree, node);
    }
    return outcome == OVERFLOWED ? OVERFLOWED : tree->depth < 0 ? EXHAUSTED : PAUSED;
}

#if HAS_WIDE_BUILD
__attribute__((target("popcnt,bmi,bmi2,avx2"))) static Outcome run_wide(Tree *tree, uint64_t work) {
    /* On these two families of processor, PEXT takes hundreds of cycles instead of three. */
    tree->can_extract = !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
    return run_steps(tree, work);
}
#endif

/* Search on for about this much work. `portable` declines the processor's wider instructions. */
static Outcome tree_run(Tree *tree, uint64_t work, bool portable) {
#if HAS_WIDE_BUILD
    if (!portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return run_wide(tree, work);
#endif
    return run_steps(tree, work);
}
