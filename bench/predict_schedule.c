/* Predicts how the factorisations scale on more cores than this machine has.
 *
 * It stands in for the library's threads. Each task runs alone and is timed, while the library's own graph decides what
 * each imaginary core takes next. Memory bandwidth and the cost of moving data between cores are not modelled, so real
 * machines will do somewhat worse.
 * usage: predict_schedule ORDER... */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "attune.h"
#include "attune_fortran.h"
#include "clock.h"
#include "random.h"
#include "runtime/scheduler.h"

constexpr double TASK_OVERHEAD = 1e-6;
constexpr int MOST_CORES = 64;
constexpr int GRAPH_BYTES = 16 << 20;

static int cores;
static double predicted;

static void play_out(graph *g) {
    struct {
        node *running;
        double ends;
    } core[MOST_CORES] = {};
    while (g->unfinished) {
        int next = -1;
        for (int c = 0; c < cores; c++) {
            if (!core[c].running && (core[c].running = attune_take_node(g))) {
                const double start = now();
                core[c].running->work.run(&core[c].running->work);
                core[c].ends = predicted + now() - start + TASK_OVERHEAD;
            }
            if (core[c].running && (next < 0 || core[c].ends < core[next].ends)) next = c;
        }
        if (next < 0) errx(1, "the graph has a cycle");
        predicted = core[next].ends;
        attune_finish_node(g, core[next].running), core[next].running = nullptr;
    }
}

/* The linker sends the library's graphs here: see --wrap in make/bench.mk. */
void simulate_graph(team, index_t, void (*)(graph *, void *), void *) __asm__("__wrap_attune_run_graph");
void simulate_graph(team, index_t blocks, void (*describe)(graph *g, void *context), void *context) {
    alignas(node) static char room[GRAPH_BYTES];
    graph g;
    const double start = now();
    predicted = 0;
    attune_open_graph(&g, cores, blocks, room, sizeof room, play_out);
    describe(&g, context);
    attune_flush_graph(&g);
    if (cores == 1) predicted = now() - start;
}

static double factor(bool cholesky, int n) {
    double *a = calloc((size_t)n * n, sizeof *a);
    int *pivots = calloc(n, sizeof *pivots), info = 0;
    if (!a || !pivots) err(1, "out of memory");
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)n * n; i++)
        a[i] = random_fraction(&seed) - 0.5 + (cholesky && i % (n + 1) == 0 ? n : 0);
    if (cholesky) dpotrf_("L", &n, a, &n, &info);
    else dgetrf_(&n, &n, a, &n, pivots, &info);
    free(a), free(pivots);
    return predicted;
}

int main(int argc, char **argv) {
    attune_set_num_threads(1);
    puts("Predicted efficiency: the time on one core, over cores times the simulated time");
    for (int i = 1; i < argc; i++)
        for (int cholesky = 1; cholesky >= 0; cholesky--) {
            const int n = (int)strtol(argv[i], nullptr, 10);
            if (n < 2000 || n > 50000) errx(2, "the order must be from 2000 to 50000");
            cores = 1;
            const double alone = factor(cholesky, n);
            printf("%s n=%-6d", cholesky ? "dpotrf" : "dgetrf", n);
            for (int step = 0; step < 3; step++) {
                cores = (int[]){2, 16, MOST_CORES}[step];
                printf("  %d cores %3.0f%%", cores, 100 * alone / cores / factor(cholesky, n));
            }
            putchar('\n');
        }
    return 0;
}
