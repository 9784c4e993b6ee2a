/* The live options as a bit set, beside a table with the bit set of each row's options.
 *
 * A step clears whole words and needs no undoing, but costs as much as the table is large. So a
 * sub-problem with few live options is packed into a narrower table of its own. */
#pragma once
#include "problem.h"

#if defined(__x86_64__)
#define HAS_WIDE_BUILD 1
/* The bits of `word` that `mask` selects, side by side. Only for processors with BMI2. */
INLINE Word extract_bits(Word word, Word mask) {
    __asm__("pextq %2, %1, %0" : "=r"(word) : "r"(word), "r"(mask));
    return word;
}
#else
#define HAS_WIDE_BUILD 0
INLINE Word extract_bits(Word word, Word mask) { __builtin_trap(); }
#endif

typedef struct {
    Word *sets;      /* `words` for each row; those of closed items are not kept up */
    int32_t *option; /* the option that each bit stands for */
    int32_t words;
} Table;

typedef struct {
    int32_t item, options;
} Scarcest;

/* In words: the sets, and then 64 option numbers for each word of a set. */
INLINE size_t table_size(const Problem *problem, int words) {
    return (size_t)(problem->rows + 32) * words;
}

INLINE Table table_at(const Problem *problem, Word *room, int words) {
    return (Table){room, (int32_t *)(room + (size_t)problem->rows * words), words};
}

/* Fill the sets from the entries of the table's options. */
OUT_OF_LINE void table_fill(Table table, const Problem *problem, int options) {
    int words = table.words;
    memset(table.sets, 0, (size_t)problem->rows * words * sizeof(Word));
    for (int place = 0; place < options; place++) {
        int option = table.option[place], end = problem->starts[option + 1];
        Word *column = table.sets + (place >> 6);
        for (int entry = problem->starts[option]; entry < end; entry++)
            column[problem->item[entry] * words] |= bit(place);
        for (int entry = problem->coloured[option]; entry < end; entry++)
            column[problem->colour[entry] * words] |= bit(place);
    }
}

INLINE void set_extract(Word *restrict packed, int packed_words, const Word *set, const Word *live,
                        int words) {
    Word word = 0;
    int filled = 0;
    if (packed_words == 1) {
        for (int w = words - 1; w >= 0; w--)
            word = word << (ones(live[w]) & 63) | extract_bits(set[w], live[w]);
        *packed = word;
        return;
    }
    for (int w = 0; w < words; w++) {
        Word part = extract_bits(set[w], live[w]);
        int before = filled;
        word |= part << before;
        filled += ones(live[w]);
        if (filled >= 64) {
            *packed++ = word;
            word = part >> 1 >> (63 - before);
            filled -= 64;
        }
    }
    if (filled) *packed = word;
}

/* Fill the sets of the open items from those of a wider table. */
INLINE void table_extract(Table table, const Problem *problem, const Word *state,
                          const Word *sets, const Word *live, int words) {
    for (int w = 0; w < words_for(problem->items); w++)
        for (Word open = ~state[w] & below(problem->items, w); open; open &= open - 1) {
            int item = 64 * w + lowest(open);
            set_extract(table.sets + item * table.words, table.words, sets + item * words, live,
                        words);
            if (problem->rows == problem->items) continue;
            for (int row = problem->colour_starts[item]; row < problem->colour_starts[item + 1];
                 row++)
                set_extract(table.sets + row * table.words, table.words, sets + row * words, live,
                            words);
        }
}

/* What is left of `live` once the option is chosen. */
INLINE void table_choose(const Word *sets, const Problem *problem, int option, const Word *live,
                         Word *restrict left, int words) {
    int entry = problem->starts[option], coloured = problem->coloured[option];
    const Word *first = sets + problem->item[entry] * words;
    for (int w = 0; w < words; w++) left[w] = live[w] & ~first[w];
    for (entry++; entry < coloured; entry++) {
        const Word *set = sets + problem->item[entry] * words;
        for (int w = 0; w < words; w++) left[w] &= ~set[w];
    }
    for (int end = problem->starts[option + 1]; entry < end; entry++) {
        const Word *set = sets + problem->item[entry] * words;
        const Word *alike = sets + problem->colour[entry] * words;
        for (int w = 0; w < words; w++) left[w] &= ~set[w] | alike[w];
    }
}

/* The first open item with the fewest live options. */
INLINE Scarcest table_scarcest(const Word *sets, const Problem *problem, const Word *state,
                               const Word *live, int words) {
    uint64_t least = UINT64_MAX; /* the count above the item, so that one comparison serves */
    int last = (problem->primary - 1) >> 6;
    for (int w = 0; w <= last; w++) {
        Word open = ~state[w] & (w < last ? ~(Word)0 : ~(Word)0 >> (-problem->primary & 63));
        for (; open; open &= open - 1) {
            uint32_t item = 64 * w + lowest(open);
            const Word *set = sets + (size_t)item * words;
            uint64_t count = 0;
            for (int k = 0; k < words; k++) count += ones(set[k] & live[k]);
            if (!count) return (Scarcest){item, 0};
            count = count << 32 | item;
            least = count < least ? count : least;
        }
    }
    return (Scarcest){(uint32_t)least, least >> 32};
}

INLINE void table_close_unused(const Word *sets, const Problem *problem, Word *state,
                               const Word *live, int words) {
    for (int w = problem->primary >> 6; w < words_for(problem->items); w++) {
        Word open = ~state[w] & below(problem->items, w) & ~below(problem->primary, w), unused = 0;
        for (; open; open &= open - 1) {
            const Word *set = sets + (64 * w + lowest(open)) * words;
            Word any = 0;
            for (int k = 0; k < words; k++) any |= set[k] & live[k];
            unused |= any ? 0 : open & -open;
        }
        state[w] |= unused;
        if (problem->rows == problem->items) continue;
        for (; unused; unused &= unused - 1) close_item(problem, state, 64 * w + lowest(unused));
    }
}
