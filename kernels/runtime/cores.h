/* How many threads the machine has room for. */
#pragma once
#include <sched.h>

#include "base.h"

constexpr int MOST_CPUS = 8192;

typedef struct {
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
} cpu_mask;

typedef struct {
    int ranks;   /* of this MPI job on this node */
    int granted; /* CPUs, by the batch system; or 0 */
} rank_layout;

INTERNAL rank_layout attune_rank_layout(void); /* from the environment */

/* One for each physical core in `allowed`, within the container's quota, and shared among the node's MPI ranks.
 * `root` goes before /proc and /sys, and is empty outside tests. */
INTERNAL int attune_room_for_threads(const char *root, const cpu_mask *allowed, rank_layout job);

/* The variable's leading number, or 0. */
INTERNAL int attune_count_in_environment(const char *name);
