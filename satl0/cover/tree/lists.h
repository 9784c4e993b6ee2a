/* The live options as flags, with a count for each item and a trail to undo by.
 *
 * A step costs as much as it changes, so this form suits large, sparse sub-problems. */
#pragma once
#include "problem.h"

enum {
    COVERED = 1 << 30, /* added to the count of a covered item, so that it is never the least */
    READING_WORK = 3,  /* for an entry in an item's list */
    SCAN_BLOCK = 64    /* counts that are compared without a branch, in vector instructions */
};

typedef struct {
    uint8_t *is_live;
    int32_t *count, *trail;
    int32_t removed; /* the length of the trail */
} Lists;

/* For removing an option of this length, and for putting it back. */
INLINE int removal_work(int length) { return 20 + 4 * length; }

static bool lists_init(Lists *lists, const Problem *problem) {
    lists->is_live = malloc(problem->options + 1);
    lists->count = calloc(problem->items + 1, sizeof(int32_t));
    lists->trail = calloc(problem->options + 1, sizeof(int32_t));
    return lists->is_live && lists->count && lists->trail;
}

static void lists_free(Lists *lists) {
    free(lists->is_live);
    free(lists->count);
    free(lists->trail);
}

static void lists_reset(Lists *lists, const Problem *problem) {
    memset(lists->is_live, 1, problem->options);
    for (int item = 0; item < problem->items; item++)
        lists->count[item] = problem->item_starts[item + 1] - problem->item_starts[item];
    lists->removed = 0;
}

/* Remove the options that clash with this one. A primary item that has none left, or -1. */
INLINE int lists_choose(Lists *lists, const Problem *problem, int option, uint64_t *work) {
    uint8_t *restrict is_live = lists->is_live;
    int32_t *restrict count = lists->count, *restrict trail = lists->trail;
    const int32_t *starts = problem->starts, *items = problem->item;
    int removed = lists->removed, primary = problem->primary, starved = -1;
    for (int entry = starts[option]; entry < starts[option + 1]; entry++) {
        int item = items[entry], colour = problem->colour[entry];
        int first = problem->item_starts[item], end = problem->item_starts[item + 1];
        if (item < primary) count[item] += COVERED;
        for (int at = first; at < end; at++) {
            int rival = problem->item_option[at];
            int goes = is_live[rival] & (!colour || problem->item_colour[at] != colour);
            trail[removed] = rival;
            removed += goes;
            is_live[rival] -= goes;
        }
        *work += READING_WORK * (end - first);
    }
    for (int at = lists->removed; at < removed; at++) {
        int first = starts[trail[at]], end = starts[trail[at] + 1];
        for (int entry = first; entry < end; entry++) {
            int item = items[entry];
            starved = (--count[item] == 0) & (item < primary) ? item : starved;
        }
        *work += removal_work(end - first);
    }
    lists->removed = removed;
    return starved;
}

/* Undo the choice of an option, before which the trail had the length `mark`. */
INLINE void lists_undo(Lists *lists, const Problem *problem, int option, int mark) {
    int32_t *restrict count = lists->count;
    const int32_t *starts = problem->starts, *items = problem->item;
    for (int at = mark, removed = lists->removed; at < removed; at++) {
        int rival = lists->trail[at];
        lists->is_live[rival] = 1;
        for (int entry = starts[rival], end = starts[rival + 1]; entry < end; entry++)
            count[items[entry]]++;
    }
    lists->removed = mark;
    for (int k = 0; k < problem->covers[option]; k++) count[items[starts[option] + k]] -= COVERED;
}

/* The first open item with the fewest live options, or one that has at most one. */
INLINE int lists_scarcest(const Lists *lists, const Problem *problem, uint64_t *work) {
    const int32_t *count = lists->count;
    int fewest = INT32_MAX, item = 0, first = 0;
    for (; first < problem->primary && fewest > 1; first += SCAN_BLOCK) {
        int end = first + SCAN_BLOCK < problem->primary ? first + SCAN_BLOCK : problem->primary;
        int least = INT32_MAX;
        for (int at = first; at < end; at++) least = count[at] < least ? count[at] : least;
        if (least < fewest) fewest = least, item = first;
    }
    while (count[item] != fewest) item++;
    *work += first / 4;
    return item;
}

/* The open item with the fewest live options for each dead end that it has caused. */
INLINE int lists_most_troubled(const Lists *lists, const Problem *problem, const float *trouble,
                               uint64_t *work) {
    int best = 0;
    float best_count = 1, best_trouble = 0;
    for (int item = 0; item < problem->primary; item++) {
        float count = lists->count[item];
        if (trouble[item] * best_count > best_trouble * count && count < COVERED)
            best = item, best_count = count, best_trouble = trouble[item];
    }
    *work += 3 * problem->primary;
    return best;
}

INLINE void lists_close_unused(const Lists *lists, const Problem *problem, Word *state) {
    for (int item = problem->primary; item < problem->items; item++)
        if (!lists->count[item] && !(state[item >> 6] & bit(item)))
            close_item(problem, state, item);
}
