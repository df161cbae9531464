#include "profiling.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "clock.h"
#include "commands.h"
#include "runtime/profile.h"
#include "text.h"

constexpr int LISTED = 8;

profiling start_profiling(const char *path) {
    profiling p = {.path = path, .unfinished = formatted("%s.%d.part", path, getpid())};
    if (!(p.file = fopen(p.unfinished, "we"))) err(1, "cannot write %s", path);
    /* Its room is taken now, since a full disk would otherwise end the program. */
    const int table = open_temporary(&p.table_path);
    if ((errno = posix_fallocate(table, 0, sizeof(profile_table))))
        unlink(p.table_path), unlink(p.unfinished), err(1, "cannot make %s", p.table_path);
    close(table), setenv("ATTUNE_RUN_PROFILE", p.table_path, 1);
    p.began = now();
    return p;
}

typedef struct {
    long long count;
    double seconds;
    const char *text;
} counted_call;

static int longest_first(const void *a, const void *b) {
    const double x = ((const counted_call *)a)->seconds, y = ((const counted_call *)b)->seconds;
    return (x < y) - (x > y);
}

static double seconds_to_read_the_clock(void) {
    double least = INFINITY;
    for (int turn = 0; turn < 100; turn++) {
        const double before = now();
        least = fmin(least, now() - before);
    }
    return least;
}

static counted_call estimate(const profile_entry *e, double clock) {
    const double early = (double)min(e->count, EARLY_CALLS), later = (double)e->count - early;
    const double each =
        e->samples ? (double)e->sampled_nanoseconds / (double)e->samples : (double)e->early_nanoseconds / early;
    return (counted_call){
        e->count, fmax(0, 1e-9 * ((double)e->early_nanoseconds + later * each) - (double)e->count * clock), e->text};
}

static void summarise(const counted_call *calls, int count, double run_seconds, const char *path) {
    double seconds = 0;
    long long total = 0;
    for (int i = 0; i < count; i++) seconds += calls[i].seconds, total += calls[i].count;
    fprintf(stderr, "attune: %lld calls took %.3g s, ", total, seconds);
    if (seconds > 1.05 * run_seconds)
        fprintf(stderr, "summed over threads and processes, in a run of %.3g s.\n", run_seconds);
    else fprintf(stderr, "which is %.0f%% of the run's %.3g s.\n", fmin(100, 100 * seconds / run_seconds), run_seconds);
    for (int i = 0; i < min(count, LISTED) && calls[i].seconds > seconds / 100; i++)
        fprintf(stderr, "attune: %3.0f%% in %10lld x %s\n", 100 * calls[i].seconds / seconds, calls[i].count,
                calls[i].text);
    if (seconds < run_seconds / 10) fputs("attune: a faster BLAS can do little for this run.\n", stderr);
    else fprintf(stderr, "attune: to tune for these calls, run make tune PROFILE=%s\n", path);
}

void finish_profiling(profiling *p, bool started) {
    if (!started) return (void)(unlink(p->table_path), unlink(p->unfinished));
    const double run_seconds = now() - p->began, clock = seconds_to_read_the_clock();
    const int file = open(p->table_path, O_RDONLY | O_CLOEXEC);
    const profile_table *table = file < 0 ? MAP_FAILED : mmap(nullptr, sizeof *table, PROT_READ, MAP_SHARED, file, 0);
    counted_call *calls = calloc(PROFILED_SHAPES + PROFILED_ROUTINES, sizeof *calls);
    if (table == MAP_FAILED || !calls) err(1, "cannot read %s", p->table_path);
    close(file), unlink(p->table_path);
    int count = 0;
    for (const profile_entry *e = table->entries; e < table->entries + PROFILED_SHAPES + PROFILED_ROUTINES; e++)
        if (e->count > 0 && *e->text) calls[count++] = estimate(e, clock);
    qsort(calls, count, sizeof *calls, longest_first);
    fprintf(p->file, PROFILE_HEADING " %d\nseconds %.6g\n# calls, their seconds, and the first of them\n",
            PROFILE_VERSION, run_seconds);
    for (int i = 0; i < count; i++) fprintf(p->file, "%lld %.6g %s\n", calls[i].count, calls[i].seconds, calls[i].text);
    if (fputs("end\n", p->file) < 0 || fclose(p->file) != 0 || rename(p->unfinished, p->path) != 0)
        warn("cannot write %s", p->path), unlink(p->unfinished);
    summarise(calls, count, run_seconds, p->path);
    free(calls), free(p->table_path), free(p->unfinished);
}
