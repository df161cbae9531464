/* ATTUNE_VERBOSE, profiles, and the note by which `attune run` learns that the library was used. */
#pragma once
#include "profile.h"

/* While this is off, a call pays one comparison. */
INTERNAL extern atomic_bool attune_watching;

INLINE bool watching(void) { return __builtin_expect(atomic_load_explicit(&attune_watching, memory_order_relaxed), 0); }

typedef struct {
    profile_entry *entry;
    double began; /* 0 if this call is only counted */
} watched_call;

INLINE uint64_t with_value(uint64_t hash, int64_t value) {
    return (hash ^ hash >> 29 ^ (uint64_t)value) * 0x9e3779b97f4a7c15;
}

/* `routine` is a hash of its name, and `shape` that hash with its flags and sizes. */
INTERNAL watched_call attune_call_begins(uint64_t routine, uint64_t shape);

/* Only for a call that began at some time. */
INTERNAL [[gnu::format(printf, 2, 3)]] void attune_call_ends(watched_call watched, const char *format, ...);

INLINE void uncount(watched_call watched) {
    if (watched.entry) watched.entry->count--;
}
