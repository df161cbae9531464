#include "compare.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "../process.h"
#include "../rivals.h"
#include "clock.h"

constexpr int ROUNDS = 3;

typedef struct {
    const comparison *with;
    const char *files;
    const timed_call *calls;
    int count;
    double share, seconds[MOST_COMPARED];
} job;

static void time_calls(void *state) {
    job *j = state;
    void *library = open_rival(j->files, j->with->threads);
    if (!library) exit(1);
    const double start = now(), cpu_start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    for (int i = 0; i < j->count; i++) {
        prepared_call *ready = prepare_call(library, &j->calls[i].shape, "");
        j->seconds[i] = ready ? time_call(ready, 0) : INFINITY;
        if (ready && j->seconds[i] < 0.3) j->seconds[i] = fmin(j->seconds[i], time_call(ready, j->with->seconds));
        if (ready) free_call(ready);
    }
    j->share = now() - start > 0.02 ? (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / (now() - start) : 1;
}

void compare_calls(comparison *c, timed_call *calls, int count) {
    for (int i = 0; i < count; i++) calls[i].ours = calls[i].theirs = INFINITY;
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        job j = {c, turn % 2 ? c->ours : c->theirs, calls, count, 1, {}};
        if (run_apart(time_calls, &j, sizeof j) != FINISHED) errx(1, "could not time %s", j.files);
        for (int i = 0; i < count; i++) {
            double *best = turn % 2 ? &calls[i].ours : &calls[i].theirs;
            *best = fmin(*best, j.seconds[i]);
        }
        c->least_share = fmin(c->least_share, j.share);
    }
}

void warn_if_busy(const comparison *c) {
    if (c->least_share < 0.85)
        warnx("the machine is too busy to trust these figures: other programs took up to %.0f%% of the core",
              100 * (1 - c->least_share));
}
