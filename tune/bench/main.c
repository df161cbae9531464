/* attune bench, check and explain. It is a program of its own, linked to no BLAS, so that each library is timed with
 * nothing else loaded. Its first argument is our own library. */
#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "check.h"
#include "explain.h"
#include "logged.h"
#include "suite.h"

/* The profile's own times are scaled, since a call runs slower in a program than in a loop. */
static void predict_job(const call_list *list, const timed_call *timed, int count) {
    double with_theirs = list->library_seconds;
    for (int i = 0; i < count; i++)
        if (isfinite(timed[i].ours + timed[i].theirs))
            with_theirs += list->calls[i].logged_seconds * (timed[i].theirs / timed[i].ours - 1);
    const double own = fmax(0, list->run_seconds - list->library_seconds);
    printf("The whole job should run %.2fx as fast on Attune: %.0f%% of it is in the library.\n",
           (own + with_theirs) / (own + list->library_seconds),
           100 * list->library_seconds / (own + list->library_seconds));
}

static void replay(comparison *c, const call_list *list) {
    timed_call timed[MOST_COMPARED];
    int count = 0;
    double covered = 0, totals[2] = {0, 0};
    for (; count < list->count && count < MOST_COMPARED && (count < 30 || !(covered > 0.99 * list->library_seconds));
         count++)
        timed[count].shape = list->calls[count].shape, covered += list->calls[count].logged_seconds;
    if (count < list->count) printf("Timing the %d of %d shapes that took longest.\n", count, list->count);
    if (list->left_out) printf("%ld logged calls are of kinds that bench does not time.\n", list->left_out);
    c->seconds = fmin(c->seconds, 0.3 / count), compare_calls(c, timed, count);
    printf("%-8s%-5s%8s%8s%8s%9s%13s%13s%9s\n", "routine", "", "m", "n", "k", "calls", "Attune, us", "other, us",
           "speed-up");
    for (int i = 0; i < count; i++) {
        const timed_call *t = &timed[i];
        const long calls = list->calls[i].count;
        printf("%-8s%-5s%8d%8d%8d %8ld", t->shape.routine, t->shape.flags, t->shape.m, t->shape.n, t->shape.k, calls);
        if (isinf(t->ours + t->theirs)) puts("  not in both libraries");
        else
            printf("%13.3f%13.3f%8.2fx\n", 1e6 * t->ours, 1e6 * t->theirs, t->theirs / t->ours),
                totals[0] += t->ours * (double)calls, totals[1] += t->theirs * (double)calls;
    }
    if (totals[0] > 0)
        printf("Over all these calls, on %d thread(s), Attune is %.2fx as fast.\n", c->threads, totals[1] / totals[0]);
    if (totals[0] > 0 && list->run_seconds > 0) predict_job(list, timed, count);
}

static void add_shape(call_list *list, const char *text) {
    if (!(list->calls = reallocarray(list->calls, list->count + 1, sizeof *list->calls))) err(1, "out of memory");
    memmove(list->calls + 1, list->calls, list->count++ * sizeof *list->calls);
    if (!parse_call(text, list->calls))
        errx(2, "cannot time '%s'; give a routine and its sizes, as in 'dgemm m=90 n=20 k=300'", text);
}

int main(int argc, char **argv) {
    program_invocation_short_name = "attune";
    if (argc > 2 && strcmp(argv[2], "--explain") == 0) return explain_calls(argv[1], argc - 3, argv + 3);
    if (argc > 2 && strcmp(argv[2], "--check") == 0) return check_library(argv[1]);
    if (argc < 3 || *argv[2] == '-')
        errx(2, "usage: attune bench BLAS[,LAPACK] [--threads N] [--seed N] [--profile FILE | --log FILE] "
                "['dgemm transa=T m=90 n=20 k=300']...");
    comparison c = {argv[1], argv[2], 1, 0.02, 1};
    call_list list = {};
    uint64_t seed = time(nullptr) % 1000000;
    int shapes = 0;
    for (int i = 3; i < argc; i++) {
        const bool profile = strcmp(argv[i], "--profile") == 0;
        if (strcmp(argv[i], "--threads") == 0 && i + 1 < argc) c.threads = (int)strtol(argv[++i], nullptr, 10);
        else if (strcmp(argv[i], "--seed") == 0 && i + 1 < argc) seed = strtoull(argv[++i], nullptr, 10);
        else if ((profile || strcmp(argv[i], "--log") == 0) && i + 1 < argc) {
            if (list.calls) errx(2, "bench takes one log or profile");
            if ((list = read_calls(argv[++i], profile)).count == 0)
                errx(1, "%s has no calls that bench can time; make it with %s", argv[i],
                     profile ? "attune run --profile FILE PROGRAM" : "ATTUNE_VERBOSE=1 PROGRAM 2>LOG");
        } else argv[3 + shapes++] = argv[i];
    }
    if (c.threads < 1 || shapes > MOST_COMPARED)
        errx(2, "bench needs at least one thread, and at most %d shapes", MOST_COMPARED);
    while (shapes > 0) add_shape(&list, argv[3 + --shapes]);
    if (list.count) replay(&c, &list);
    else c.seconds = 0.004, run_suite(&c, seed);
    warn_if_busy(&c), free(list.calls);
    return 0;
}
