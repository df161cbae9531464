/* Predicts how GEMM, Cholesky and LU scale on machines larger than this one, and tests the prediction on this one.
 * usage: predict ORDER[:CORES,GROUPS,NODES,GROUP_GB_A_SECOND,NODE_GB_A_SECOND]... */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "attune.h"
#include "attune_fortran.h"
#include "clock.h"
#include "random.h"
#include "runtime/machine.h"
#include "simulator.h"

constexpr double GROUP_CACHE_BYTES = 32 << 20;

typedef enum { GEMM, POTRF, GETRF, ROUTINES } routine;

typedef struct {
    int order, *pivots;
    double *given, *result;
} operands;

static operands make_operands(int n) {
    operands o = {n, calloc(n, sizeof(int)), calloc((size_t)n * n, sizeof(double)),
                  calloc((size_t)n * n, sizeof(double))};
    if (!o.pivots || !o.given || !o.result) err(1, "out of memory");
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)n * n; i++) o.given[i] = random_fraction(&seed) - 0.5;
    return o;
}

/* On the described machine, or if there is none on so many real threads. */
static double seconds_for(routine which, const operands *o, const described_machine *described, int threads) {
    const int n = o->order;
    const double one = 1, bytes = (double)n * n * sizeof(double);
    int info = 0;
    memcpy(o->result, o->given, (size_t)bytes);
    for (size_t i = 0; which == POTRF && i < (size_t)n; i++) o->result[i * (n + 1)] = n;
    attune_set_num_threads(threads);
    if (described) begin_simulation(*described, bytes);
    const double start = now();
    if (which == GEMM) dgemm_("N", "N", &n, &n, &n, &one, o->given, &n, o->given, &n, &one, o->result, &n);
    else if (which == POTRF) dpotrf_("L", &n, o->result, &n, &info);
    else dgetrf_(&n, &n, o->result, &n, o->pivots, &info);
    return described ? end_simulation() : now() - start;
}

static long next_number(char **text, long otherwise) { return **text ? strtol(*text + 1, text, 10) : otherwise; }

static void predict(char *text) {
    const int own_cores = attune_get_num_threads(), n = (int)strtol(text, &text, 10);
    const bool this_machine = !*text;
    described_machine m = {.cache_bytes = GROUP_CACHE_BYTES};
    m.cores = (int)next_number(&text, own_cores), m.groups = (int)next_number(&text, 1),
    m.nodes = (int)next_number(&text, 1);
    m.group_bytes_a_second = 1e9 * (double)next_number(&text, 50),
    m.node_bytes_a_second = 1e9 * (double)next_number(&text, 50);
    if (n < 2000 || n > 50000 || *text || m.cores < 1 || m.cores > MOST_CORES || m.groups < 1 ||
        m.groups > MOST_GROUPS || m.cores % m.groups || m.nodes < 1 || m.group_bytes_a_second <= 0 ||
        m.node_bytes_a_second <= 0)
        errx(2, "give an order from 2000 to 50000, and perhaps a machine, as in 10000:64,8,2,50,150");
    const operands o = make_operands(n);
    printf("n=%d on %d cores; %d cache group(s) at %.0f GB/s, %d memory node(s) at %.0f GB/s\n", n, m.cores, m.groups,
           1e-9 * m.group_bytes_a_second, m.nodes, 1e-9 * m.node_bytes_a_second);
    for (routine r = GEMM; r < ROUTINES; r++) {
        const double alone = seconds_for(r, &o, nullptr, 1), predicted = seconds_for(r, &o, &m, 1);
        printf("  %-7s predicted %.3f s, efficiency %.0f%%", (const char *[]){"dgemm", "dpotrf", "dgetrf"}[r],
               predicted, 100 * alone / m.cores / predicted);
        if (this_machine) printf("; measured %.3f s", seconds_for(r, &o, nullptr, own_cores));
        putchar('\n'), fflush(stdout);
    }
    attune_set_num_threads(0);
    free(o.pivots), free(o.given), free(o.result);
}

int main(int argc, char **argv) {
    puts("Efficiency is the time on one core, over the cores times the predicted time.");
    for (int i = 1; i < argc; i++) predict(argv[i]);
    return 0;
}
