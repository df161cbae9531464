/* Measures the memory hierarchy by chasing pointers. */
#pragma once
#include <stddef.h>

#include "counters.h"

constexpr int MOST_POINTS = 80;
constexpr int MOST_LEVELS = 6;

typedef struct {
    size_t bytes;
    double latency_ns, read_gb_per_s;
    counts per_load;
} memory_point;

typedef struct {
    int count;
    size_t line_bytes;
    memory_point points[MOST_POINTS];
} memory_curve;

typedef struct {
    size_t bytes;         /* 0 for main memory */
    memory_point typical; /* a point well inside the level */
} memory_level;

/* False if there is no memory to measure with. */
bool measure_memory(memory_curve *curve, size_t largest_bytes);

/* Returns how many levels the curve shows. The last is main memory. */
int find_levels(const memory_curve *curve, memory_level levels[MOST_LEVELS]);
