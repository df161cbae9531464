/* Predicts how the factorisations scale on more cores than this machine has.
 *
 * It stands in for the library's task runner. Each task runs alone and is timed; then the graph is played out on
 * imaginary cores, where a free core takes the task that has been ready longest, as OpenMP does. Memory bandwidth and
 * the cost of moving data between cores are not modelled, so real machines will do somewhat worse.
 * usage: predict_schedule ORDER... */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "attune.h"
#include "attune_fortran.h"
#include "clock.h"
#include "random.h"
#include "runtime/graph.h"

#define TASK_OVERHEAD 1e-6

typedef struct {
    double seconds, ready;
    int waiting, successor_count, *successors;
} node;

typedef struct {
    int writer, reader_count, *readers; /* since that writer */
} history;

static int cores, node_count;
static node *nodes;
static history *blocks;
static double predicted;

static void *grown(void *array, int count, size_t size) {
    if (count & (count - 1)) return array;
    if (!(array = reallocarray(array, count ? 2 * (size_t)count : 1, size))) err(1, "out of memory");
    return array;
}

static void append(int **list, int *count, int value) {
    *list = grown(*list, *count, sizeof **list);
    (*list)[(*count)++] = value;
}

static void must_follow(int before, int after) {
    if (before < 0 || before == after) return;
    append(&nodes[before].successors, &nodes[before].successor_count, after);
    nodes[after].waiting++;
}

static void time_and_note(graph *g, task work, uses used) {
    (void)g;
    const double start = now();
    work.run(&work);
    const int own = node_count;
    nodes = grown(nodes, node_count++, sizeof *nodes);
    nodes[own] = (node){.seconds = now() - start + (cores > 1) * TASK_OVERHEAD};
    for (int r = 0; r < 2; r++)
        for (index_t b = used.reads[r].first; b < used.reads[r].end; b++)
            must_follow(blocks[b].writer, own), append(&blocks[b].readers, &blocks[b].reader_count, own);
    for (index_t b = used.changes.first; b < used.changes.end; b++) {
        must_follow(blocks[b].writer, own);
        for (int i = 0; i < blocks[b].reader_count; i++) must_follow(blocks[b].readers[i], own);
        blocks[b].writer = own, blocks[b].reader_count = 0;
    }
}

static double play_out(void) {
    double free_at[64] = {0}, end = 0;
    for (int done = 0; done < node_count; done++) {
        node *next = nullptr;
        for (node *n = nodes; n < nodes + node_count; n++)
            if (n->waiting == 0 && (!next || n->ready < next->ready)) next = n;
        if (!next) errx(1, "the graph has a cycle");
        double *core = free_at;
        for (int c = 1; c < cores; c++) core = free_at[c] < *core ? &free_at[c] : core;
        *core = fmax(*core, next->ready) + next->seconds, end = fmax(end, *core);
        next->waiting = -1;
        for (int s = 0; s < next->successor_count; s++) {
            node *after = &nodes[next->successors[s]];
            after->waiting--, after->ready = fmax(after->ready, *core);
        }
        free(next->successors);
    }
    return end;
}

void attune_run_graph(crew workers, index_t count, void (*describe)(graph *g, void *context), void *context) {
    (void)workers;
    if (!(blocks = calloc(count, sizeof *blocks))) err(1, "out of memory");
    for (index_t b = 0; b < count; b++) blocks[b].writer = -1;
    node_count = 0;
    describe(&(graph){cores, time_and_note, nullptr}, context);
    predicted = play_out();
    for (index_t b = 0; b < count; b++) free(blocks[b].readers);
    free(blocks);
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
                cores = (int[]){2, 16, 64}[step];
                printf("  %d cores %3.0f%%", cores, 100 * alone / cores / factor(cholesky, n));
            }
            putchar('\n');
        }
    return 0;
}
