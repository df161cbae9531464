#include "graph.h"

#include <stdlib.h>

static void run_now(graph *g, task work, uses blocks) { (void)g, (void)blocks, work.run(&work); }

typedef struct {
    char *blocks;
    void (*describe)(graph *g, void *context);
    void *context;
} job;

#ifdef _OPENMP
static void run_when_ready(graph *g, task work, uses blocks) {
    const span a [[maybe_unused]] = blocks.reads[0], b [[maybe_unused]] = blocks.reads[1], c [[maybe_unused]] = blocks.changes;
    const char *block [[maybe_unused]] = g->blocks; /* only the addresses matter */
    // clang-format off
#pragma omp task firstprivate(work) \
    depend(iterator(index_t i = a.first : a.end), in : block[i]) \
    depend(iterator(index_t i = b.first : b.end), in : block[i]) \
    depend(iterator(index_t i = c.first : c.end), inout : block[i])
    work.run(&work);
    // clang-format on
}
#else
#define run_when_ready run_now
#endif

static void join_in(void *context, int member, int members) {
    const job *j = context;
    if (member == 0) j->describe(&(graph){members, members == 1 ? run_now : run_when_ready, j->blocks}, j->context);
#ifdef _OPENMP
    /* The tasks run here, while each member still has the caller's floating-point mode. */
    if (members > 1) {
#pragma omp barrier
    }
#endif
}

void attune_run_graph(crew workers, index_t blocks, void (*describe)(graph *g, void *context), void *context) {
    /* OpenMP ends the process if it cannot allocate a task, so make sure that the heap has room to spare. */
    constexpr int SPARE_BYTES = 100 << 10;
    char *addresses = workers.threads > 1 ? malloc(blocks + SPARE_BYTES) : nullptr;
    if (!addresses) workers.threads = 1;
    attune_run_team(workers, join_in, &(job){addresses, describe, context});
    free(addresses);
}
