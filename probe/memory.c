#include "memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "clock.h"
#include "random.h"
#include "rates.h"

constexpr int HUGE_PAGE = 2 << 20;
constexpr int LOADS = 1 << 15;
constexpr int ROUNDS = 5;
constexpr int LONGEST_LINE = 512;

static void **node(char *arena, size_t offset) { return (void **)(arena + offset); }

static void **walk(void **at, size_t loads) {
    while (loads--) at = *(void **volatile *)at;
    return at;
}

/* Nanoseconds for each load of a cycle of `nodes`. */
static double chase(void **at, size_t nodes, counts *per_load) {
    at = walk(at, nodes < (1 << 19) ? 2 * nodes : 1 << 20);
    double best = INFINITY;
    start_counters();
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        at = walk(at, LOADS);
        best = fmin(best, now() - start);
    }
    *per_load = stop_counters((double)ROUNDS * LOADS);
    return 1e9 * best / LOADS;
}

/* Adds nodes to a cycle, each after a random earlier one, so that no prefetcher can follow it. */
static void grow_cycle(char *arena, size_t spacing, size_t from, size_t to) {
    static uint64_t seed;
    if (from == 0) *node(arena, 0) = arena;
    for (size_t i = from ? from : 1; i < to; i++) {
        void **before = node(arena, next_random(&seed) % i * spacing);
        *node(arena, i * spacing) = *before;
        *before = node(arena, i * spacing);
    }
}

/* Each miss in the first level is followed by a load `distance` away. The pair slows once that is another line. */
static size_t measure_line(char *arena) {
    constexpr int SPACING = 2 * LONGEST_LINE;
    constexpr int NODES = 256;
    double within_line = INFINITY;
    for (size_t distance = 8; distance < LONGEST_LINE; distance *= 2) {
        grow_cycle(arena, SPACING, 0, NODES);
        for (size_t i = 0; i < NODES; i++) {
            char **first = (char **)node(arena, i * SPACING);
            *node(arena, i * SPACING + distance) = first;
            *first += distance;
        }
        counts unused;
        const double latency = chase(node(arena, 0), 2 * (size_t)NODES, &unused);
        if (latency > 1.25 * within_line) return distance;
        within_line = fmin(within_line, latency);
    }
    return 0;
}

bool measure_memory(memory_curve *curve, size_t largest_bytes) {
    char *arena = nullptr;
    while (posix_memalign((void **)&arena, HUGE_PAGE, largest_bytes) != 0)
        if ((largest_bytes /= 2) < HUGE_PAGE) return false;
    madvise(arena, largest_bytes, MADV_HUGEPAGE); /* or misses in the TLB would look like a level of cache */
    curve->line_bytes = measure_line(arena);
    const size_t spacing = curve->line_bytes > 64 ? curve->line_bytes : 64;

    curve->count = 0;
    for (size_t bytes = 4096, nodes = 0; bytes <= largest_bytes && curve->count < MOST_POINTS;) {
        grow_cycle(arena, spacing, nodes, bytes / spacing);
        nodes = bytes / spacing;
        memory_point *point = &curve->points[curve->count++];
        point->bytes = bytes;
        point->latency_ns = chase(node(arena, 0), nodes, &point->per_load);
        point->read_gb_per_s = attune_d_read_rate(arena, bytes);
        const size_t octave = (size_t)1 << ilogb((double)bytes);
        bytes += octave / (bytes < (32 << 20) ? 4 : 2);
    }
    free(arena);
    return true;
}
