/* Linked into the tuner's copy of the library, this times its workers. */
#include "thread_costs.h"

#include <math.h>
#include <unistd.h>

#include "clock.h"
#include "order.h"
#include "runtime/thread_limit.h"
#include "runtime/wait.h"
#include "runtime/workers.h"

typedef struct {
    index_t threads;
    double offered;
    progress arrived;
} meeting;

static void meet(void *context, int member) {
    meeting *m = context;
    if (member) m->arrived.reached++;
    else m->offered = now();
    for (const double start = now(); member == 0 && m->arrived.reached < m->threads - 1 && now() < start + 0.1;)
        continue;
}

typedef struct {
    double to_offer, to_finish; /* seconds */
} meeting_time;

static meeting_time hold_meeting(int threads) {
    meeting m = {.threads = threads};
    const double start = now();
    attune_run_team(threads, INFINITY, meet, &m);
    return (meeting_time){m.offered - start, now() - start};
}

static double median(double *values, int count) { return sort_doubles(values, count), values[count / 2]; }

/* The workers must not have been started. */
EXPORTED void attune_time_threads(thread_costs *found) {
    constexpr int TURNS = 21;
    const int threads = attune_thread_limit(), workers = threads - 1;
    if (workers == 0) return;
    found->start = hold_meeting(threads).to_offer / workers;
    double wakes[TURNS], arrivals[TURNS], shares[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        usleep((useconds_t)(2e6 * AWAKE_SECONDS));
        const meeting_time asleep = hold_meeting(threads);
        wakes[turn] = asleep.to_offer / workers, arrivals[turn] = asleep.to_finish - asleep.to_offer + wakes[turn];
        hold_meeting(threads);
        shares[turn] = hold_meeting(threads).to_finish / workers;
    }
    found->wake = median(wakes, TURNS), found->arrival = median(arrivals, TURNS), found->share = median(shares, TURNS);
}
