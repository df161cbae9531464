/* The library's own POSIX threads. OpenMP's belong to the program: a team of another size, or a pause before a fork,
 * would end some of them and lose their threadprivate data. */
#pragma once
#include "base.h"

constexpr int MOST_THREADS = 1024;
constexpr double AWAKE_SECONDS = 2e-3; /* how long an idle worker looks for more work */

/* The caller is member 0. A worker that has not arrived when the caller returns from its own part is not waited for,
 * so any subset of the members must be able to do everything. All run in the caller's floating-point mode. */
typedef void team_work(void *context, int member);

/* A worker that had to share its core rests for a while, and `time` leaves out those that are resting then. */
INTERNAL void attune_run_team(int threads, double time, team_work *work, void *context);
INTERNAL int attune_threads_at_hand(int wanted, double time);
INTERNAL bool attune_workers_are_held(void);
INTERNAL bool attune_workers_are_awake(void);
INTERNAL int attune_workers_started(void);

/* Called between tasks and in waits. In a worker it does not return if the caller has left by longjmp. */
INTERNAL void attune_leave_if_abandoned(void);
