#include "adaptive.h"

#include <math.h>

/* A trial runs each way several times, since the first calls wake threads and move the data between caches. */
constexpr int RUN = 6;
constexpr int FIRST_TRIAL = 16;
constexpr int LONGEST_REST = 1 << 15;

call_history attune_new_history(bool more) { return (call_history){0, FIRST_TRIAL, more, {INFINITY, INFINITY}}; }

advice attune_advise(call_history *h) {
    const index_t step = h->calls++ - h->trial_start;
    if (step < 0) return (advice){h->more, nullptr};
    const bool more = step < RUN ? h->more : !h->more;
    if (step < 2 * RUN) return (advice){more, &h->best_seconds[more]};
    /* More threads must clearly win, since they leave the result in other cores' caches. */
    if (isfinite(h->best_seconds[0] + h->best_seconds[1])) h->more = h->best_seconds[1] < 0.95 * h->best_seconds[0];
    h->trial_start = h->calls + min(3 * h->calls, LONGEST_REST);
    h->best_seconds[0] = h->best_seconds[1] = INFINITY;
    return (advice){h->more, nullptr};
}
