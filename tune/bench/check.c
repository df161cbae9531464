#include "check.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../call.h"
#include "answers.h"
#include "provenance.h"

constexpr double SLOWEST_SHARE = 0.8; /* of the record's speed, before a new tune is advised */

/* The geometric mean of the record's times over today's, each the best of several rounds; or 0 with no record. */
static double share_of_recorded_speed(void *library) {
    const recorded_speed *speeds = dlsym(library, "attune_recorded_speeds");
    double logarithms = 0;
    int count = 0;
    for (const recorded_speed *s = speeds; s->order; s++, count++) {
        call shape = {.m = s->order, .n = s->order, .k = s->order};
        memcpy(shape.routine, s->routine, sizeof s->routine), memcpy(shape.flags, s->flags, sizeof s->flags);
        prepared_call *ready = prepare_call(library, &shape, "");
        if (!ready) errx(1, "the record times %s, which the library lacks", s->routine);
        const double seconds = fmin(time_call(ready, 0.1), time_call(ready, 0.1)), flops = call_flops(&shape) / 1e9;
        printf("  %-7s n=%-5d %7.1f GFLOP/s, and %7.1f in the record\n", s->routine, s->order, flops / seconds,
               flops / s->seconds);
        logarithms += log(s->seconds / seconds);
        free_call(ready);
    }
    return count ? exp(logarithms / count) : 0;
}

int check_library(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) errx(1, "%s", dlerror());
    int calls = 0;
    for (const char *precision = "sdcz"; *precision; precision++) {
        const char *wrong = find_wrong_answer(library, *precision, &calls);
        if (wrong) errx(1, "%c%s gave a wrong answer. Do not use this library; build it again", *precision, wrong);
    }
    printf("answers: right, in %d calls\n", calls);
    ((void (*)(int))dlsym(library, "attune_set_num_threads"))(1);
    const double share = share_of_recorded_speed(library);
    if (share == 0) return puts("speed: this build has no record. Tune on this machine: ./configure && make tune"), 0;
    printf("speed: %.0f%% of the record's, on one thread. %s\n", 100 * share,
           share < SLOWEST_SHARE       ? "If the machine is idle, tune again."
           : share > 1 / SLOWEST_SHARE ? "This looks like another machine, so tune again."
                                       : "There is no need to tune again.");
    return 0;
}
