/* A search in progress: the path from the root to the current node, on a stack of its own.
 *
 * Work is reckoned in rough processor cycles, from the operations done. */
#pragma once
#include "credit.h"
#include "found.h"
#include "lists.h"
#include "memo.h"
#include "table.h"

enum {
    TABLE_WORDS = 1 << 20, /* the largest table: 8 MiB, beyond which it would miss every cache */
    TABLES_ROOM = 4,       /* in largest tables, since each is at most 3/4 of the one before */
    FIRST_GUESS = 256      /* nodes below a branch, until some have been seen */
};

typedef struct {
    Table table;     /* of 0 words if the node works on the lists */
    Word *live;      /* in a table */
    Word untried;    /* in a table: what is left of word `next` of the item's live options */
    int32_t next, end; /* on the lists: what is left of the item's entries */
    int32_t item, branches;
    int32_t limit;   /* options from this number on are another thread's */
    int32_t favourite; /* on the lists: the option that was tried out of turn, or -1 */
    int32_t option;  /* the branch being searched; on the lists, -1 before the first */
    int32_t mark;    /* on the lists: the length of the trail */
    int32_t open;    /* how many primary items are not covered */
    bool remember;   /* whether its count goes into the memo */
    uint64_t work_before, nodes_before;
} Node;

/* A part of the search: the covers that hold the `depth` options of a prefix, and cover `item`
 * with an option from `first` to below `limit`. With a depth of -1, the whole search. */
typedef struct {
    int32_t depth, item, first, limit;
} Share;

/* What has been learnt about the nodes that have the same number of open items. */
typedef struct {
    float nodes_per_branch;
    Account account;
} Level;

typedef struct {
    Problem problem;
    Lists lists;
    Memo *memo; /* or NULL */
    Node *path;
    Level *levels;
    int32_t depth;    /* of the current node; -1 when there is none */
    bool at_start;    /* the root has not been entered */
    bool can_extract; /* the processor extracts bits quickly */
    Share share;
    int32_t *prefix;
    int32_t widest;                 /* the words of the widest table allowed */
    Word *tables, *live_sets, *states, *spare;
    Found found;
    Word *totals_before; /* the total as each node of the path was entered */
    uint64_t work, nodes;
    /* When hunting for one cover: how much trouble each item has caused, the option that last
     * covered it, and a random state. */
    int32_t *last_option;
    float *trouble, trouble_step;
    uint64_t random;
} Tree;

static bool tree_init(Tree *tree, const Problem *problem, Memo *memo, int count_words, bool hunts) {
    size_t depths = problem->primary + 2;
    *tree = (Tree){.problem = *problem, .memo = memo, .depth = -1};
    if (problem->state_words && !hunts) {
        int needed = words_for(problem->options), allowed = TABLE_WORDS / table_size(problem, 1);
        tree->widest = needed < allowed ? needed : allowed;
    }
    tree->path = calloc(depths, sizeof(Node));
    tree->levels = calloc(depths, sizeof(Level));
    tree->prefix = calloc(depths, sizeof(int32_t));
    tree->tables = malloc((TABLES_ROOM * table_size(problem, tree->widest) + 1) * sizeof(Word));
    tree->live_sets = malloc((depths * tree->widest + 1) * sizeof(Word));
    tree->states = calloc(depths * problem->state_words + 1, sizeof(Word));
    tree->spare = calloc(problem->state_words + count_words, sizeof(Word));
    tree->totals_before = calloc((depths + 1) * count_words, sizeof(Word));
    tree->trouble = hunts ? calloc(depths, sizeof(float)) : NULL;
    tree->last_option = calloc(depths, sizeof(int32_t));
    if (!(lists_init(&tree->lists, problem) && tree->path && tree->levels && tree->prefix &&
          tree->tables && tree->live_sets && tree->states && tree->spare && tree->totals_before &&
          tree->last_option && (tree->trouble || !hunts)))
        return false;
    tree->found = (Found){.count_words = count_words, .longest_cover = problem->primary};
    tree->found.total = tree->totals_before + depths * count_words;
    tree->trouble_step = 1;
    for (size_t open = 0; open < depths; open++) {
        tree->levels[open] = (Level){FIRST_GUESS, NEW_ACCOUNT};
        tree->last_option[open] = -1;
        if (hunts) tree->trouble[open] = 1;
    }
    return true;
}

static void tree_free(Tree *tree) {
    void *owned[] = {tree->path,   tree->levels, tree->prefix,        tree->tables, tree->live_sets,
                     tree->states, tree->spare,  tree->totals_before, tree->trouble,
                     tree->last_option};
    for (size_t k = 0; k < sizeof owned / sizeof *owned; k++) free(owned[k]);
    lists_free(&tree->lists);
}

/* Begin on a share. The total carries on. */
static void tree_start(Tree *tree, Share share, const int32_t *prefix) {
    lists_reset(&tree->lists, &tree->problem);
    for (int depth = 0; depth < share.depth; depth++) tree->prefix[depth] = prefix[depth];
    memset(tree->states, 0, tree->problem.state_words * sizeof(Word));
    tree->share = share;
    tree->depth = -1;
    tree->at_start = true;
    tree->work += tree->problem.items + tree->problem.options / 16;
}

INLINE Word *state_at(const Tree *tree, int depth) {
    return tree->states + (size_t)depth * tree->problem.state_words;
}

/* Take the next untried option of a node in a table, or -1. */
INLINE int next_in_table(Node *node, int words) {
    while (!node->untried) {
        if (words == 1 || node->next + 1 >= words) return -1;
        node->next++;
        node->untried = node->table.sets[node->item * words + node->next] & node->live[node->next];
    }
    int place = 64 * node->next + lowest(node->untried);
    node->untried &= node->untried - 1;
    return node->table.option[place] < node->limit ? node->table.option[place] : -1;
}

/* Likewise for a node on the lists, which must be as they were when it was entered. */
INLINE int next_on_lists(const Tree *tree, Node *node) {
    while (node->next < node->end) {
        int option = tree->problem.item_option[node->next++];
        if (tree->lists.is_live[option] && option != node->favourite)
            return option < node->limit ? option : -1;
    }
    return -1;
}
