/* Stands in for the library's threads. Each task runs alone and is timed, while the library's own graph decides what
 * each imaginary core takes next. Tasks that together ask for more than a cache group or the memory can deliver slow
 * down in proportion. */
#pragma once

typedef struct {
    int cores, groups, nodes;
    double cache_bytes, group_bytes_a_second, node_bytes_a_second; /* a group's cache and link; a node's memory */
} described_machine;

constexpr int MOST_CORES = 256;

/* From now on the library takes this for its machine. Data of `bytes` in all comes from memory if it outgrows the
 * caches. */
void begin_simulation(described_machine described, double bytes);

/* The seconds since then on the described machine. The library has its real threads again. */
double end_simulation(void);
