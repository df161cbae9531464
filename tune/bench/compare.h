/* Times calls in two libraries, in turn, each in a process of its own. */
#pragma once
#include "../call.h"

typedef struct {
    const char *ours, *theirs; /* files, with commas between */
    int threads;
    double seconds;     /* for each timing */
    double least_share; /* of its core that the timing process has had */
} comparison;

typedef struct {
    call shape;
    double ours, theirs; /* infinite where the library lacks the routine */
} timed_call;

constexpr int MOST_COMPARED = 200;

void compare_calls(comparison *c, timed_call *calls, int count);
void warn_if_busy(const comparison *c);
