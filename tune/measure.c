#include "measure.h"

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <string.h>

#include "../probe/rates.h"
#include "clock.h"
#include "progress.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
    measurements found;
    const search *searched;
    const rival *other;
    double seconds, deadline;
    int threads, most_threads;
} job;

static call square(char precision, const char *stem, const char *flags, int n) {
    call shape = {.m = n, .n = n, .k = n};
    snprintf(shape.routine, sizeof shape.routine, "%c%s", precision, stem);
    snprintf(shape.flags, sizeof shape.flags, "%s", flags);
    return shape;
}

/* Returns the seconds for a call, or 0 if there was no time for it or no such routine. */
static double take(job *j, void *library, const char *suffix, const char *version, sample wanted) {
    prepared_call *ready =
        now() < j->deadline && j->found.count < MOST_SAMPLES ? prepare_call(library, &wanted.shape, suffix) : nullptr;
    if (!ready) return 0;
    expect_progress_within(10 + j->seconds);
    const double patience = j->seconds / 1000;
    wanted.seconds = time_call(ready, 0);
    for (int again = 0; again < 2 && wanted.seconds < 20 * patience; again++)
        wanted.seconds = fmin(wanted.seconds, time_call(ready, patience / 2));
    free_call(ready);
    snprintf(wanted.version, sizeof wanted.version, "%s", version);
    j->found.samples[j->found.count++] = wanted;
    return wanted.seconds;
}

static const char *const routines[][2] = {{"gemm", "NN"}, {"trsm", "LLNN"}, {"syrk", "LN"},  {"potrf", "L"},
                                          {"getrf", ""},  {"geqrf", ""},    {"syevd", "VL"}, {"gesdd", "S"}};
constexpr size_t SCALED_ROUTINES = 5;

/* Sizes go upwards, and a routine stops when its next would take too long. */
static void sweep_sizes(job *j, void *library, char precision, size_t routine_count, const char *name) {
    static const int sizes[] = {4, 8, 16, 30, 60, 100, 200, 500, 1000, 1500, 3000};
    double last[COUNT(routines)] = {0};
    for (size_t s = 0; s < COUNT(sizes); s++)
        for (size_t r = 0; r < routine_count; r++) {
            if (s > 0 && (last[r] *= pow((double)sizes[s] / sizes[s - 1], 3)) > j->seconds / 30) continue;
            last[r] = take(j, library, "", name,
                           (sample){"size", "", square(precision, routines[r][0], routines[r][1], sizes[s]), 1, 0, 0});
        }
}

/* The highest of several, since the clock and the neighbours change as the study goes on. */
static void note_peak(job *j) {
    const double peaks[] = {attune_d_peak_gflops(), attune_s_peak_gflops()};
    for (int p = 0; p < PRECISIONS; p++)
        j->found.peak_gflops[p] = fmax(j->found.peak_gflops[p], peaks[(bool)strchr("sc", PRECISION_LETTERS[p])]);
}

static void measure_sizes(void *state) {
    job *j = state;
    use_threads(1);
    for (int p = 0; p < PRECISIONS; p++) {
        note_peak(j), use_findings(j->searched, p);
        sweep_sizes(j, tunable_library(), PRECISION_LETTERS[p], p == 0 ? COUNT(routines) : 1, "Attune");
    }
}

static void measure_rival(void *state) {
    job *j = state;
    expect_progress_within(30);
    void *library = open_rival(j->other->files, 1);
    if (library) sweep_sizes(j, library, 'd', COUNT(routines), j->other->name);
}

/* Doubling, or faster on a large machine, and ending with all. Then 0. */
static int next_thread_count(const job *j) {
    return j->threads >= j->most_threads
               ? 0
               : (int)min(j->most_threads, j->threads * (j->most_threads > 16 && j->threads < 16 ? 4 : 2));
}

/* The order grows with the threads, so that each point takes about as long. */
static void measure_scaling(job *j, void *library, const char *name) {
    const int order = 100 * (int)lround(15 * cbrt(j->threads));
    for (size_t r = 0; r < SCALED_ROUTINES; r += r ? 1 : 3)
        take(j, library, "", name,
             (sample){"threads", "", square('d', routines[r][0], routines[r][1], order), j->threads, 0, 0});
}

static void measure_threads_and_memory(void *state) {
    job *j = state;
    void *library = tunable_library();
    note_peak(j), use_findings(j->searched, 0), use_findings(j->searched, 1);
    const int most = ((int (*)(void))dlsym(library, "attune_get_num_threads"))();
    use_threads(1);
    take(j, library, "", "Attune", (sample){"kmeans", "", {"skmeans", "", 16, 200000, 64, 0}, 1, 0, 0});
    take(j, library, "", "Attune", (sample){"roofline", "", square('d', "axpy", "", 8000000), 1, 0, 0});
    take(j, library, "", "Attune", (sample){"roofline", "", square('d', "gemv", "N", 3500), 1, 0, 0});
    j->most_threads = most;
    for (j->threads = 1; j->threads; j->threads = next_thread_count(j))
        use_threads(j->threads), measure_scaling(j, library, "Attune");
}

static void measure_rival_on_threads(void *state) {
    job *j = state;
    expect_progress_within(30);
    void *library = open_rival(j->other->files, j->threads);
    if (library) measure_scaling(j, library, j->other->name);
}

/* A library far slower than ours, such as the reference, would take the whole budget. */
static bool worth_scaling(const job *j) {
    for (const sample *s = j->found.samples; s < j->found.samples + j->found.count; s++)
        if (strcmp(s->version, j->other->name) == 0 &&
            1e-9 * call_flops(&s->shape) / s->seconds > j->found.peak_gflops[0] / 3)
            return true;
    return false;
}

static void measure_ladder(void *state) {
    job *j = state;
    void *library = tunable_library();
    const sample rung = {"ladder", "", square('d', "gemm", "NN", 500), 1, 0, 0};
    const char *const loops[] = {"ijk", "ikj", "jik", "jki", "kij", "kji", "blocked"};
    note_peak(j), use_threads(1);
    for (size_t i = 0; i < COUNT(loops); i++) take(j, library, loops[i], loops[i], rung);
    use_findings(j->searched, 0);
    tuning *live = live_tuning(0);
    live->block_depth = LARGEST_block_depth, live->block_rows = LARGEST_block_rows;
    planner_of(0)->force((problem){OP_PRODUCT, 0, {500, 500, 500}}, (plan){BLOCKED, live->tile_vectors, 0, 0});
    take(j, library, "", "register tiles", rung);
    use_findings(j->searched, 0), take(j, library, "", "tuned", rung);
    for (int i = 0; i < 4; i++)
        take(j, library, i % 2 ? "" : "unblocked", i % 2 ? "blocked" : "unblocked",
             (sample){"ladder", "", square('d', i < 2 ? "getrf" : "potrf", "U", 500), 1, 0, 0});
    use_threads(0), take(j, library, "", "threaded", rung);

    use_threads(1);
    int *block = dlsym(library, "attune_model_block");
    for (*block = 256; *block >= 4; *block /= 2)
        take(j, library, "model", "Attune", (sample){"model", "", {"dgemm", "NN", 256, 3000, 3000, 0}, 1, *block, 0});
}

/* A study that fails keeps what it had measured. Only our own failure ends the tune. */
static void run_study(job *j, void (*study)(void *), const char *name, double seconds) {
    show_step("  %s", name);
    j->deadline = now() + seconds;
    if (run_apart(study, j, sizeof *j) == FAILED && !j->other) errx(1, "the library failed while timing %s", name);
}

void measure_library(measurements *found, const search *s, double seconds) {
    static job j;
    j = (job){.searched = s, .seconds = seconds / 4};
    j.found.rival_count = find_rivals(j.found.rivals);
    run_study(&j, measure_sizes, "sizes", 0.2 * seconds);
    run_study(&j, measure_threads_and_memory, "threads", 0.25 * seconds);
    run_study(&j, measure_ladder, "the ladder", 0.2 * seconds);
    for (j.other = j.found.rivals; j.other < j.found.rivals + j.found.rival_count; j.other++) {
        const double own = 0.35 * seconds / j.found.rival_count, end = now() + 1.5 * own;
        run_study(&j, measure_rival, j.other->name, 0.6 * own);
        for (j.threads = 1; j.threads && worth_scaling(&j) && now() < fmin(end, final_deadline());
             j.threads = next_thread_count(&j))
            run_study(&j, measure_rival_on_threads, j.other->name, end - now());
    }
    *found = j.found;
}
