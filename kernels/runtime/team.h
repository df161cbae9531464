/* Runs work on OpenMP threads. Whether and how work is shared never changes its result. */
#pragma once
#include "base.h"

typedef struct {
    int threads;
    double shares;        /* the work, in units of what it takes for one more thread to pay */
    double *best_seconds; /* in a trial of how many threads pay: see habit.h */
    bool alone;           /* likewise: the work is cut for two, but only the caller does it */
} crew;

#define ALONE ((crew){.threads = 1})

INTERNAL crew attune_crew_for(double shares);

INLINE crew crew_for(double work, index_t work_for_a_thread) {
    return 2 * work < (double)work_for_a_thread ? ALONE : attune_crew_for(work / (double)work_for_a_thread);
}

/* Large work is cut finer than one task a thread, so that a slow core does not hold the others back. */
INLINE index_t tasks_for(crew workers) {
    constexpr int SHARES_IN_A_TASK = 64;
    constexpr int MOST_FOR_A_THREAD = 4;
    if (workers.threads == 1) return 1;
    return workers.threads *
           max(1, min(MOST_FOR_A_THREAD, (index_t)(workers.shares / workers.threads / SHARES_IN_A_TASK)));
}

/* Every member of a team calls `work`, with its number and the team's size, in the caller's floating-point mode.
 * The team may be the caller alone. */
typedef void team_work(void *context, int member, int members);
INTERNAL void attune_run_team(crew workers, team_work *work, void *context);

typedef void task_work(const void *context, index_t task, index_t tasks);
INTERNAL void attune_run_tasks(crew workers, index_t tasks, task_work *work, const void *context);

/* For work that grows when it is cut finer: one task a thread, for as long as the cores go at one pace through such
 * tasks. A slow kind of core, or one that is busy with another program, brings back the finer cut. */
INTERNAL index_t attune_fewest_tasks(crew workers);
INTERNAL void attune_run_equal_tasks(crew workers, index_t tasks, task_work *work, const void *context);

/* One of `tasks` nearly equal pieces, cut at multiples of `unit`. It may be empty. */
INLINE span piece_of(index_t count, index_t unit, index_t task, index_t tasks) {
    const index_t units = pieces(count, unit);
    return (span){min(count, units * task / tasks * unit), min(count, units * (task + 1) / tasks * unit)};
}
