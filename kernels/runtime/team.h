/* How many threads a call takes. Whether and how work is shared never changes its result. */
#pragma once
#include "base.h"

typedef struct {
    int threads;
    bool alone;           /* in a trial of how many threads pay: the work is cut for two, but only the caller does it */
    double grains;        /* the work, in units of what it takes for one more thread to pay */
    double time;          /* workers that are resting then are left out */
    double *best_seconds; /* in a trial: see adaptive.h */
    struct small_team *led; /* if the threads are those of a task, not the library's workers */
} team;

#define ALONE ((team){.threads = 1})

INTERNAL team attune_team_for(double grains);

INLINE team team_for(double work, index_t grain) {
    return 2 * work < (double)grain ? ALONE : attune_team_for(work / (double)grain);
}

/* Large work is cut finer than one task a thread, so that a slow core does not hold the others back. */
INLINE index_t tasks_for(team workers) {
    constexpr int GRAINS_IN_A_TASK = 64;
    constexpr int MOST_FOR_A_THREAD = 4;
    if (workers.threads == 1) return 1;
    return workers.threads *
           max(1, min(MOST_FOR_A_THREAD, (index_t)(workers.grains / workers.threads / GRAINS_IN_A_TASK)));
}
