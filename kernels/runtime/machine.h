/* The machine that the library was tuned on, from its record. On any other, these only cost speed. */
#pragma once
#include <sched.h>

#include "base.h"

constexpr int MOST_GROUPS = 16; /* further ones are counted with these */

typedef struct {
    int cores, groups, nodes; /* a group is the cores that share a last cache */
    int cpu_count;
    const uint8_t *group_of_cpu;
    double grain_seconds;   /* the work for which a second thread pays */
    double share_seconds;   /* what one more worker adds to a call, if it is awake */
    double wake_seconds;    /* the same, if it is asleep */
    double arrival_seconds; /* until a sleeping worker is at work */
    double start_seconds;   /* what a worker that does not exist yet adds */
} machine;

INTERNAL extern machine attune_machine;

INLINE int cores_in_a_group(void) { return (int)pieces(attune_machine.cores, attune_machine.groups); }

/* Threads are not pinned, so this holds only for now. */
INLINE int own_group(void) {
    return attune_machine.groups == 1
               ? 0
               : attune_machine.group_of_cpu[(unsigned)sched_getcpu() % attune_machine.cpu_count];
}
