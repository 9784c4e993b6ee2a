/* An exact-cover problem as the search reads it. layout.py makes the arrays.
 *
 * A row is an item, or an item with one of its colours. The items come first, primary before
 * secondary. A state is a set of rows, and describes a sub-problem in full: an item in it is
 * closed to all options, and a colour in it closes its item to all other colours. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Inlined code takes on its caller's instruction set, and its constant arguments. */
#define INLINE static inline __attribute__((always_inline))
/* For what gains from neither, and would only be compiled many times over. */
#define OUT_OF_LINE static __attribute__((noinline))

typedef uint64_t Word;

typedef struct {
    int32_t primary, items, rows, options;
    /* Option o has the entries starts[o] to starts[o + 1]. Those from coloured[o] on have a colour,
     * whose row is in `colour`; the others have 0 there. `covers[o]` of them are primary. */
    const int32_t *starts, *coloured, *covers, *item, *colour;
    /* The same entries by item. */
    const int32_t *item_starts, *item_option, *item_colour;
    /* The colours of item i are the rows colour_starts[i] to colour_starts[i + 1]. */
    const int32_t *colour_starts;
    /* The rows that each option adds to a state. With 0 words the search keeps no states. */
    int32_t state_words;
    const Word *option_rows;
} Problem;

INLINE int words_for(int bits) { return (bits + 63) >> 6; }
INLINE int ones(Word word) { return __builtin_popcountll(word); }
INLINE int lowest(Word word) { return __builtin_ctzll(word); }
INLINE Word bit(int place) { return (Word)1 << (place & 63); }

/* Of the bits in word `w` of a set, those whose place in the set is below `end`. */
INLINE Word below(int end, int w) {
    return end >= 64 * (w + 1) ? ~(Word)0 : end <= 64 * w ? 0 : bit(end) - 1;
}

INLINE int mean_length(const Problem *problem) {
    return 1 + problem->starts[problem->options] / (problem->options + 1);
}

/* Once no live option names an item, its colour doesn't matter, and equal states should show it. */
INLINE void close_item(const Problem *problem, Word *state, int item) {
    int first = problem->colour_starts[item], end = problem->colour_starts[item + 1];
    state[item >> 6] |= bit(item);
    if (first == end) return;
    for (int w = first >> 6; w < words_for(end); w++) state[w] &= ~below(end, w) | below(first, w);
}
