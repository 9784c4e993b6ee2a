/* The counts of sub-problems by their states, in a hash table that all threads share.
 *
 * A slot holds a stamp, the whole state and the count. The stamp's low half is a version, which is
 * odd during a write, so that a reader can tell a torn slot and ignore it. Its high half is the
 * work that the count took. Entries can be lost, which only costs time. */
#pragma once
#include "problem.h"

enum {
    MEMO_WAYS = 2,         /* the slots that a state can be in: neighbours, for one cache miss */
    MEMO_FIRST_SLOTS = 256 /* the part in use doubles from here, so small problems stay in cache */
};

typedef struct {
    Word *slots;
    int32_t state_words, count_words;
    uint64_t capacity, in_use; /* in slots; powers of two */
    char apart[64];            /* keeps writes to `filled` off the cache line that readers need */
    uint64_t filled;
} Memo;

#define PEEK(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define POKE(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)

INLINE size_t slot_words(const Memo *memo) { return 1 + memo->state_words + memo->count_words; }

static bool memo_init(Memo *memo, int state_words, int count_words, uint64_t bytes) {
    *memo = (Memo){.state_words = state_words, .count_words = count_words, .capacity = MEMO_WAYS};
    while (2 * memo->capacity * slot_words(memo) * sizeof(Word) <= bytes) memo->capacity *= 2;
    /* Pages that are never touched take no memory. */
    while (!(memo->slots = calloc(memo->capacity, slot_words(memo) * sizeof(Word)))) {
        if (memo->capacity == MEMO_WAYS) return false;
        memo->capacity /= 2;
    }
    memo->in_use = memo->capacity < MEMO_FIRST_SLOTS ? memo->capacity : MEMO_FIRST_SLOTS;
    return true;
}

INLINE Word *memo_bucket(const Memo *memo, const Word *state) {
    const Word odd = 0x9E3779B97F4A7C15; /* 2^64 over the golden ratio */
    Word hash = 0;
    for (int w = 0; w < memo->state_words; w++) {
        hash = (hash ^ state[w]) * odd;
        hash ^= hash >> 32;
    }
    uint64_t slot = (hash * odd >> 24) & (PEEK(&memo->in_use) - MEMO_WAYS);
    return memo->slots + slot * slot_words(memo);
}

INLINE bool stamp_is_readable(Word stamp) { return stamp >> 32 && !(stamp & 1); }

/* Copy words out of a slot that had this stamp. Whether it has stayed the same. */
INLINE bool slot_read(Word *slot, Word stamp, int first, int words, Word *copy) {
    for (int w = 0; w < words; w++) copy[w] = PEEK(slot + first + w);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return PEEK(slot) == stamp;
}

/* Take a slot for writing, unless another thread has it or has changed it. */
INLINE bool slot_lock(Word *slot, Word stamp) {
    if (stamp & 1) return false;
    if (!__atomic_compare_exchange_n(slot, &stamp, stamp + 1, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED))
        return false;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    return true;
}

/* A work of 0 marks the slot as empty. */
INLINE void slot_unlock(Word *slot, Word stamp, uint32_t work) {
    __atomic_store_n(slot, (Word)work << 32 | (uint32_t)(stamp + 2), __ATOMIC_RELEASE);
}

/* The work that the state's count took, with the count in `count`; or 0 if it isn't known. */
INLINE uint32_t memo_find(const Memo *memo, const Word *state, Word *count) {
    Word *slot = memo_bucket(memo, state);
    for (int way = 0; way < MEMO_WAYS; way++, slot += slot_words(memo)) {
        Word stamp = __atomic_load_n(slot, __ATOMIC_ACQUIRE), difference = 0;
        for (int w = 0; w < memo->state_words; w++) difference |= PEEK(slot + 1 + w) ^ state[w];
        if (!difference && stamp_is_readable(stamp) &&
            slot_read(slot, stamp, 1 + memo->state_words, memo->count_words, count))
            return stamp >> 32;
    }
    return 0;
}

/* Write over the entry that took least work. Whether that slot was empty. */
static bool memo_write(Memo *memo, const Word *state, const Word *count, uint32_t work) {
    Word *bucket = memo_bucket(memo, state), *slot = bucket;
    for (int way = 1; way < MEMO_WAYS; way++)
        if (PEEK(bucket + way * slot_words(memo)) < PEEK(slot))
            slot = bucket + way * slot_words(memo);
    Word stamp = PEEK(slot);
    if (!slot_lock(slot, stamp)) return false;
    for (int w = 0; w < memo->state_words; w++) POKE(slot + 1 + w, state[w]);
    for (int w = 0; w < memo->count_words; w++) POKE(slot + 1 + memo->state_words + w, count[w]);
    slot_unlock(slot, stamp, work);
    return !(stamp >> 32);
}

/* Double the part in use, and move the entries that belong in its new half. */
static void memo_grow(Memo *memo, uint64_t old, Word *spare) {
    if (!__atomic_compare_exchange_n(&memo->in_use, &old, 2 * old, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
        return;
    size_t step = slot_words(memo);
    Word *end = memo->slots + old * step;
    for (Word *slot = memo->slots; slot < end; slot += step) {
        Word stamp = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
        if (!stamp_is_readable(stamp) || !slot_read(slot, stamp, 1, step - 1, spare)) continue;
        if (memo_bucket(memo, spare) < end) continue;
        memo_write(memo, spare, spare + memo->state_words, stamp >> 32);
        if (slot_lock(slot, stamp)) slot_unlock(slot, stamp, 0);
    }
}

/* `spare` has room for a state and a count. */
static void memo_store(Memo *memo, const Word *state, const Word *count, uint64_t work,
                       Word *spare) {
    if (!memo_write(memo, state, count, work < UINT32_MAX ? work + 1 : UINT32_MAX)) return;
    uint64_t in_use = PEEK(&memo->in_use);
    if (in_use < memo->capacity &&
        2 * __atomic_add_fetch(&memo->filled, 1, __ATOMIC_RELAXED) > in_use)
        memo_grow(memo, in_use, spare);
}
