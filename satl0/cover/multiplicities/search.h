/* The search for covers with multiplicities. Each node takes the item with the fewest options to
 * spare. It first chooses that item's first live option, and then does without it. A sub-problem
 * with no live option, in which no item needs one, is a cover. */
#pragma once
#include "../tree/credit.h"
#include "../tree/found.h"
#include "../tree/memo.h"
#include "branching.h"

enum { DECISION_WORK = 60 };

typedef enum { UNDECIDED, CHOSEN, LEFT_OUT } Stage;

typedef struct {
    int32_t option, mark; /* the mark is the length of the trail before the decision */
    Stage stage;
    bool may_leave_out; /* false if an item can't spare it, or another thread has that branch */
    /* Its item needs just one more option. Few other paths then lead to what is left without this
     * one, so the memo isn't asked about that. */
    bool is_last_need;
    bool remember;      /* whether its count goes into the memo */
    uint64_t work_before;
} Decision;

typedef struct {
    Cells cells;
    Found found;
    Memo *memo;
    Decision *path;
    int32_t depth;     /* of the current node; -1 when there is none */
    int32_t chosen;    /* options on the path */
    bool at_start;     /* the node below the path has yet to be entered */
    Account *accounts; /* by the number of chosen options */
    Word *totals_before, *spare;
} BoundedTree;

static bool bounded_init(BoundedTree *tree, const BoundedProblem *problem, Memo *memo,
                         int count_words) {
    size_t depths = problem->options + 1;
    *tree = (BoundedTree){.memo = memo, .depth = -1};
    tree->path = calloc(depths, sizeof(Decision));
    tree->accounts = calloc(depths, sizeof(Account));
    tree->totals_before = calloc((depths + 1) * count_words, sizeof(Word));
    tree->spare = calloc(memo->state_words + count_words, sizeof(Word));
    if (!(cells_init(&tree->cells, problem) && tree->path && tree->accounts &&
          tree->totals_before && tree->spare))
        return false;
    tree->found = (Found){.count_words = count_words, .longest_cover = problem->options};
    tree->found.total = tree->totals_before + depths * count_words;
    for (size_t chosen = 0; chosen < depths; chosen++) tree->accounts[chosen] = NEW_ACCOUNT;
    return true;
}

static void bounded_free(BoundedTree *tree) {
    void *owned[] = {tree->path, tree->accounts, tree->totals_before, tree->spare};
    for (size_t k = 0; k < sizeof owned / sizeof *owned; k++) free(owned[k]);
    cells_free(&tree->cells);
}

/* False if that leaves an item short of options. */
INLINE bool decide(BoundedTree *tree, Decision *node, Stage stage) {
    node->stage = stage;
    tree->cells.work += DECISION_WORK;
    if (stage == LEFT_OUT) return cells_remove(&tree->cells, node->option);
    tree->chosen++;
    return cells_choose(&tree->cells, node->option);
}

/* Begin below these decisions, where ~option leaves an option out. The total carries on. */
static void bounded_start(BoundedTree *tree, const int32_t *decisions, int depth) {
    cells_reset(&tree->cells);
    tree->depth = -1, tree->chosen = 0, tree->at_start = true;
    for (int k = 0; k < depth && tree->at_start; k++) {
        Decision *node = tree->path + ++tree->depth;
        int option = decisions[k] < 0 ? ~decisions[k] : decisions[k];
        *node = (Decision){.option = option, .mark = tree->cells.removed};
        tree->at_start = decide(tree, node, decisions[k] < 0 ? LEFT_OUT : CHOSEN);
    }
}

/* Give away the highest branch that is still to come. Returns its number of decisions, or 0. */
static int bounded_give_away(BoundedTree *tree, int32_t *decisions) {
    for (int depth = 0; depth < tree->depth; depth++) {
        Decision *node = tree->path + depth;
        bool has_a_branch = node->stage == CHOSEN && node->may_leave_out;
        decisions[depth] = node->stage == LEFT_OUT || has_a_branch ? ~node->option : node->option;
        if (!has_a_branch) continue;
        node->may_leave_out = false;
        /* This tree will see only a part of their counts. */
        for (int above = 0; above <= depth; above++) tree->path[above].remember = false;
        return depth + 1;
    }
    return 0;
}

OUT_OF_LINE Outcome note_cover(BoundedTree *tree) {
    Found *found = &tree->found;
    if (!count_add_one(found->total, found->count_words)) return OVERFLOWED;
    if (!found->listed) return RUNNING;
    int32_t *next = place_for_a_cover(found);
    for (int depth = 0; depth <= tree->depth; depth++)
        if (tree->path[depth].stage == CHOSEN) *next++ = tree->path[depth].option;
    tree->cells.work += tree->depth + 1;
    return end_cover(found, tree->chosen);
}

INLINE Word *total_before(const BoundedTree *tree, int depth) {
    return tree->totals_before + (size_t)depth * tree->found.count_words;
}

/* Whether the sub-problem's count is known. It is then in `tree->spare`. */
OUT_OF_LINE bool is_remembered(BoundedTree *tree) {
    int64_t saved = memo_find(tree->memo, cells_state(&tree->cells), tree->spare);
    int cost = LOOK_UP_WORK + 16 * tree->memo->state_words + 4 * tree->found.count_words;
    tree->cells.work += book_look_up(tree->accounts + tree->chosen, saved, cost);
    return saved;
}

/* Store the count of the current node, whose search has ended. */
OUT_OF_LINE void store_count(BoundedTree *tree) {
    uint64_t work = tree->cells.work - tree->path[tree->depth].work_before;
    remember_gain(&tree->found, total_before(tree, tree->depth), tree->memo,
                  cells_state(&tree->cells), work, tree->accounts + tree->chosen, tree->spare);
}

/* Make the sub-problem the current node, unless it is settled at once. */
INLINE Outcome descend(BoundedTree *tree, bool may_ask) {
    Cells *cells = &tree->cells;
    Found *found = &tree->found;
    Neediest neediest = neediest_item(cells);
    if (neediest.spare < 0) return RUNNING;
    if (!live_options(cells)) return note_cover(tree);
    bool asks = may_ask && allows_look_up(tree->accounts + tree->chosen);
    if (asks && is_remembered(tree)) return add_remembered(found, tree->spare);
    bool is_last_need = neediest.spare != NEEDS_NOTHING && cells->need[neediest.item] == 1;
    tree->path[++tree->depth] = (Decision){.option = first_live_option(cells, neediest),
                                           .mark = cells->removed,
                                           .may_leave_out = neediest.spare > 0,
                                           .is_last_need = is_last_need,
                                           .remember = asks,
                                           .work_before = cells->work};
    if (asks)
        memcpy(total_before(tree, tree->depth), found->total, found->count_words * sizeof(Word));
    return RUNNING;
}

/* Choose an option after which no other can be. It spares removing all of them. */
INLINE Outcome choose_the_last(BoundedTree *tree, Decision *node) {
    Cells *cells = &tree->cells;
    node->stage = CHOSEN;
    tree->chosen++;
    change_needs(cells, node->option, -1);
    bool is_needed = false;
    for (int item = 0; item < cells->problem.primary; item++) is_needed |= cells->need[item] > 0;
    cells->work += DECISION_WORK + cells->problem.primary / 2;
    return is_needed ? RUNNING : note_cover(tree);
}

INLINE Outcome next_branch(BoundedTree *tree) {
    Decision *node = tree->path + tree->depth;
    if (node->stage == UNDECIDED) {
        if (must_be_the_last(&tree->cells, node->option)) return choose_the_last(tree, node);
        return decide(tree, node, CHOSEN) ? descend(tree, true) : RUNNING;
    }
    if (node->stage == CHOSEN) {
        cells_unchoose(&tree->cells, node->option, node->mark);
        tree->chosen--;
        if (node->may_leave_out)
            return decide(tree, node, LEFT_OUT) ? descend(tree, !node->is_last_need) : RUNNING;
    } else {
        cells_restore(&tree->cells, node->mark);
    }
    if (node->remember) store_count(tree);
    tree->depth--;
    return RUNNING;
}

INLINE Outcome run_branches(BoundedTree *tree, uint64_t work) {
    uint64_t end = tree->cells.work + work;
    Outcome outcome = tree->at_start ? descend(tree, false) : RUNNING;
    tree->at_start = false;
    while (outcome == RUNNING && tree->depth >= 0 && tree->cells.work < end)
        outcome = next_branch(tree);
    return outcome == OVERFLOWED ? OVERFLOWED : tree->depth < 0 ? EXHAUSTED : PAUSED;
}

#if defined(__x86_64__)
__attribute__((target("avx2"))) static Outcome run_branches_wide(BoundedTree *tree, uint64_t work) {
    return run_branches(tree, work);
}
#endif

/* Search on for about this much work. */
static Outcome bounded_run(BoundedTree *tree, uint64_t work) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) return run_branches_wide(tree, work);
#endif
    return run_branches(tree, work);
}
