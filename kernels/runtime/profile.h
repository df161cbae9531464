/* The table in which every process of a profiled run counts its calls. attune run makes it, as a file that they all
 * map, so nothing is lost however they end. */
#pragma once
#include <stdatomic.h>

#include "base.h"

#define PROFILE_HEADING "attune-profile"
constexpr int PROFILE_VERSION = 1;

/* A shape's first calls are all timed, and so are long ones. Of the others, one in so many is. */
constexpr int EARLY_CALLS = 4;
constexpr int CALLS_TO_A_SAMPLE = 61;
constexpr int LONG_NANOSECONDS = 10'000;

typedef struct {
    _Atomic uint64_t key; /* a hash of the routine, flags and sizes; 0 while the entry is free */
    _Atomic int64_t count, early_nanoseconds, samples, sampled_nanoseconds;
    atomic_bool named, is_long;
    char text[150];
} profile_entry;

/* When the first part is full, a call is counted in the second, by its routine alone. */
constexpr int PROFILED_SHAPES = 1 << 15;
constexpr int PROFILED_ROUTINES = 1 << 11;
typedef struct {
    profile_entry entries[PROFILED_SHAPES + PROFILED_ROUTINES];
} profile_table;
