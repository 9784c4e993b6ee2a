/* A sub-problem of a cover with multiplicities: its live options, and what each item still needs.
 *
 * Each item keeps its live entries at the front of its stretch of `members`. An entry is removed by
 * a swap to the back, and comes back when the stretch grows again (Knuth's "dancing cells"). */
#pragma once
#include "../tree/problem.h"

/* bounded_layout.py makes the arrays, and says what they hold. */
typedef struct {
    int32_t primary, items, options, repeatable;
    const int32_t *starts, *item, *colour, *option;
    const int32_t *item_starts, *item_entry, *least, *most, *repeatable_item;
} BoundedProblem;

enum { ENTRY_WORK = 12 /* for removing an entry, and for putting it back */ };

typedef struct {
    BoundedProblem problem;
    int32_t *members, *place; /* entries by item; and where in `members` each entry is */
    int32_t *size;            /* of each item: its live entries */
    int32_t *need;            /* of each item: its least, less its chosen options */
    int32_t *trail, removed;  /* the options that are not live, in the order in which they went */
    /* A bit for each live option, then a word for each repeatable item: see `cells_state`. */
    Word *state;
    uint64_t work;
} Cells;

static bool cells_init(Cells *cells, const BoundedProblem *problem) {
    size_t entries = problem->starts[problem->options];
    *cells = (Cells){.problem = *problem};
    cells->members = calloc(entries + 1, sizeof(int32_t));
    cells->place = calloc(entries + 1, sizeof(int32_t));
    cells->size = calloc(problem->items + 1, sizeof(int32_t));
    cells->need = calloc(problem->items + 1, sizeof(int32_t));
    cells->trail = calloc(problem->options + 1, sizeof(int32_t));
    cells->state = calloc(words_for(problem->options) + problem->repeatable + 1, sizeof(Word));
    if (!(cells->members && cells->place && cells->size && cells->need && cells->trail &&
          cells->state))
        return false;
    for (size_t at = 0; at < entries; at++) {
        cells->members[at] = problem->item_entry[at];
        cells->place[problem->item_entry[at]] = at;
    }
    return true;
}

static void cells_free(Cells *cells) {
    void *owned[] = {cells->members, cells->place, cells->size,
                     cells->need,    cells->trail, cells->state};
    for (size_t k = 0; k < sizeof owned / sizeof *owned; k++) free(owned[k]);
}

/* Make every option live, and none chosen. */
static void cells_reset(Cells *cells) {
    const BoundedProblem *problem = &cells->problem;
    for (int item = 0; item < problem->items; item++) {
        cells->size[item] = problem->item_starts[item + 1] - problem->item_starts[item];
        cells->need[item] = problem->least[item];
    }
    for (int w = 0; w < words_for(problem->options); w++)
        cells->state[w] = below(problem->options, w);
    cells->removed = 0;
    cells->work += problem->items + problem->options / 16;
}

/* How many more options may be chosen for the item. */
INLINE int room_of(const Cells *cells, int item) {
    return cells->need[item] + cells->problem.most[item] - cells->problem.least[item];
}

/* False if an item then has fewer live options than it needs. */
INLINE bool cells_remove(Cells *cells, int option) {
    const BoundedProblem *problem = &cells->problem;
    int32_t *restrict members = cells->members, *restrict place = cells->place;
    int32_t *restrict size = cells->size;
    const int32_t *need = cells->need;
    int first = problem->starts[option], end = problem->starts[option + 1];
    bool is_short = false;
    for (int entry = first; entry < end; entry++) {
        int item = problem->item[entry], left = --size[item];
        int last = problem->item_starts[item] + left, other = members[last], at = place[entry];
        members[at] = other, place[other] = at;
        members[last] = entry, place[entry] = last;
        is_short |= left < need[item];
    }
    cells->trail[cells->removed++] = option;
    cells->state[option >> 6] ^= bit(option);
    cells->work += ENTRY_WORK * (end - first + 1);
    return !is_short;
}

/* Bring back the options that went since the trail had the length `mark`. */
INLINE void cells_restore(Cells *cells, int mark) {
    const int32_t *starts = cells->problem.starts, *items = cells->problem.item;
    int32_t *restrict size = cells->size;
    for (int at = mark, removed = cells->removed; at < removed; at++) {
        int option = cells->trail[at];
        for (int entry = starts[option], end = starts[option + 1]; entry < end; entry++)
            size[items[entry]]++;
        cells->state[option >> 6] ^= bit(option);
    }
    cells->removed = mark;
}

INLINE int live_options(const Cells *cells) { return cells->problem.options - cells->removed; }

/* Whether choosing this live option would rule out all others, since it takes the last room of an
 * item that they all have. */
INLINE bool must_be_the_last(const Cells *cells, int option) {
    const BoundedProblem *problem = &cells->problem;
    for (int entry = problem->starts[option]; entry < problem->starts[option + 1]; entry++) {
        int item = problem->item[entry];
        if (item < problem->primary && cells->size[item] == live_options(cells) &&
            room_of(cells, item) == 1)
            return true;
    }
    return false;
}

INLINE void change_needs(Cells *cells, int option, int by) {
    const BoundedProblem *problem = &cells->problem;
    for (int entry = problem->starts[option]; entry < problem->starts[option + 1]; entry++)
        cells->need[problem->item[entry]] += by;
}

/* Remove the option and those that it rules out. It stops with false at the first shortage. */
INLINE bool cells_choose(Cells *cells, int option) {
    const BoundedProblem *problem = &cells->problem;
    change_needs(cells, option, -1);
    if (!cells_remove(cells, option)) return false;
    for (int entry = problem->starts[option]; entry < problem->starts[option + 1]; entry++) {
        int item = problem->item[entry], colour = problem->colour[entry];
        if (room_of(cells, item) > 0) continue;
        const int32_t *members = cells->members + problem->item_starts[item];
        /* From the back, so that a swap only moves an entry that has had its turn. */
        for (int at = cells->size[item] - 1; at >= 0; at--) {
            bool agrees = colour && problem->colour[members[at]] == colour;
            if (!agrees && !cells_remove(cells, problem->option[members[at]])) return false;
        }
        cells->work += cells->size[item];
    }
    return true;
}

INLINE void cells_unchoose(Cells *cells, int option, int mark) {
    change_needs(cells, option, 1);
    cells_restore(cells, mark);
}

/* Words that describe the sub-problem in full, provided that no item is short of options.
 *
 * An item that takes one option at most needs no word: if it has a live one, it is still open. */
INLINE const Word *cells_state(Cells *cells) {
    const BoundedProblem *problem = &cells->problem;
    Word *words = cells->state + words_for(problem->options);
    for (int k = 0; k < problem->repeatable; k++) {
        int item = problem->repeatable_item[k], size = cells->size[item];
        int need = cells->need[item], room = room_of(cells, item);
        words[k] = (Word)(need > 0 ? need : 0) << 32 | (room < size ? room : size);
    }
    return cells->state;
}
