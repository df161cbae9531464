/* Learns whether a short call that the program repeats is quicker on more threads or on fewer. A tuned threshold is
 * right only on average: the cost of sharing depends on where the data is, and on which cores the threads have now. */
#pragma once
#include "base.h"

typedef struct {
    index_t calls, trial_start;
    bool more;
    double best_seconds[2]; /* in this trial, with fewer threads and with more */
} call_history;

typedef struct {
    bool more;
    double *best_seconds; /* in a trial: lower this to the call's time */
} advice;

INTERNAL call_history attune_new_history(bool more);
INTERNAL advice attune_advise(call_history *h);
