/* attune bench, check and explain. It is a program of its own, linked to no BLAS, so that each library is timed with
 * nothing else loaded. Its first argument is our own library. */
#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../process.h"
#include "../rivals.h"
#include "check.h"
#include "explain.h"
#include "logged.h"

constexpr int MOST_CALLS = 30;
constexpr int ROUNDS = 2;

typedef struct {
    const char *files;
    int threads, count;
    logged_call calls[MOST_CALLS];
    double seconds[MOST_CALLS]; /* infinite where the library lacks the routine */
} job;

static void time_calls(void *state) {
    job *j = state;
    void *library = open_rival(j->files, j->threads);
    if (!library) exit(1);
    for (int i = 0; i < j->count; i++) {
        prepared_call *ready = prepare_call(library, &j->calls[i].shape, "");
        if (!ready) continue;
        j->seconds[i] = fmin(j->seconds[i], fmin(time_call(ready, 0), time_call(ready, 0.03)));
        free_call(ready);
    }
}

static void add_logged(job *j, const char *path) {
    logged_call *calls = nullptr;
    long left_out = 0;
    const int count = read_log(path, &calls, &left_out), room = MOST_CALLS - j->count;
    if (count == 0) errx(1, "%s has no calls that bench can time; make it with ATTUNE_VERBOSE=1 PROGRAM 2>LOG", path);
    for (int i = 0; i < count && i < room; i++) j->calls[j->count++] = calls[i];
    if (count > room) printf("Timing the %d of %d shapes that took longest.\n", room, count);
    if (left_out) printf("%ld logged calls are to routines that bench does not time.\n", left_out);
    free(calls);
}

static void print_table(const job *ours, const job *theirs) {
    double totals[2] = {0, 0};
    printf("%-8s%-5s%8s%8s%8s%9s%13s%13s%9s\n", "routine", "", "m", "n", "k", "calls", "Attune, us", "other, us",
           "speed-up");
    for (int i = 0; i < ours->count; i++) {
        const logged_call *c = &ours->calls[i];
        const double mine = ours->seconds[i], other = theirs->seconds[i];
        printf("%-8s%-5s%8d%8d%8d%9ld", c->shape.routine, c->shape.flags, c->shape.m, c->shape.n, c->shape.k, c->count);
        if (isinf(mine) || isinf(other)) puts("  not in both libraries");
        else
            printf("%13.3f%13.3f%8.2fx\n", 1e6 * mine, 1e6 * other, other / mine), totals[0] += mine * (double)c->count,
                totals[1] += other * (double)c->count;
    }
    if (totals[0] > 0)
        printf("Over all these calls, on %d thread(s), Attune is %.2fx as fast.\n", ours->threads,
               totals[1] / totals[0]);
}

int main(int argc, char **argv) {
    program_invocation_short_name = "attune";
    if (argc > 2 && strcmp(argv[2], "--explain") == 0) return explain_calls(argv[1], argc - 3, argv + 3);
    if (argc > 2 && strcmp(argv[2], "--check") == 0) return check_library(argv[1]);
    if (argc < 4)
        errx(2, "usage: attune bench BLAS[,LAPACK] [--threads N] [--log FILE] ['dgemm transa=T m=90 n=20 k=300']...");
    job ours = {.files = argv[1], .threads = 1};
    for (int i = 3; i < argc; i++) {
        if (strcmp(argv[i], "--threads") == 0 && i + 1 < argc) ours.threads = (int)strtol(argv[++i], nullptr, 10);
        else if (strcmp(argv[i], "--log") == 0 && i + 1 < argc) add_logged(&ours, argv[++i]);
        else if (ours.count == MOST_CALLS) errx(2, "bench takes at most %d shapes", MOST_CALLS);
        else if (!parse_call(argv[i], &ours.calls[ours.count++]))
            errx(2, "cannot time '%s'; give a routine and its sizes, as in 'dgemm m=90 n=20 k=300'", argv[i]);
    }
    if (ours.threads < 1 || ours.count == 0) errx(2, "bench needs at least one thread and one shape");
    for (int i = 0; i < ours.count; i++) ours.seconds[i] = INFINITY;
    job theirs = ours;
    theirs.files = argv[2];
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        job *j = turn % 2 ? &ours : &theirs;
        if (run_apart(time_calls, j, sizeof *j) != FINISHED) errx(1, "could not time %s", j->files);
    }
    print_table(&ours, &theirs);
    return 0;
}
