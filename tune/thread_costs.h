#pragma once

/* In seconds, or 0 on one core. kernels/runtime/machine.h has their meanings. */
typedef struct {
    double share, wake, arrival, start;
} thread_costs;

void attune_time_threads(thread_costs *found);
