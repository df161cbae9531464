#include "measure.h"

#include <err.h>
#include <math.h>
#include <string.h>

#include "../probe/rates.h"
#include "clock.h"

typedef struct {
    measurements found;
    const search *searched;
    double deadline;
} job;

static void measure_call(job *j, int precision, const call *shape) {
    const variant standard = default_variant(precision);
    const tuning sides[] = {load_variant(precision, &j->searched->winners[precision]),
                            load_variant(precision, &standard)};
    prepared_call *ready = prepare_call(tunable_library(), shape);
    double best[] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 6; turn++) {
        apply_tuning(precision, &sides[turn % 2]);
        best[turn % 2] = fmin(best[turn % 2], time_call(ready, 1e-3));
    }
    free_call(ready);
    j->found.samples[j->found.count++] = (sample){*shape, best[0], best[1]};
}

static void measure_all(void *state) {
    static const int sizes[] = {1000, 500, 100, 30, 8, 200, 60, 16, 4, 1500};
    static const char *const routines[][2] = {
        {"gemm", "NN"}, {"trsm", "LLNN"}, {"syrk", "LN"}, {"potrf", "L"}, {"getrf", ""}};
    job *j = state;
    use_threads(1);
    for (int p = 0; p < PRECISIONS; p++)
        j->found.peak_gflops[p] = strchr("sc", PRECISION_LETTERS[p]) ? attune_s_peak_gflops() : attune_d_peak_gflops();
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
        for (int p = 0; p < PRECISIONS; p++)
            for (size_t r = 0; r < sizeof routines / sizeof *routines && now() < j->deadline; r++) {
                call shape = {.m = sizes[s], .n = sizes[s], .k = sizes[s]};
                snprintf(shape.routine, sizeof shape.routine, "%c%s", PRECISION_LETTERS[p], routines[r][0]);
                snprintf(shape.flags, sizeof shape.flags, "%s", routines[r][1]);
                measure_call(j, p, &shape);
            }
}

void measure_library(measurements *found, const search *s, double seconds) {
    job j = {.searched = s, .deadline = now() + seconds};
    if (run_apart(measure_all, &j, sizeof j) != FINISHED) errx(1, "the library failed while it was being timed");
    *found = j.found;
}
