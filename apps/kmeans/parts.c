/* Who holds which rows, among ranks and among threads. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "clustering.h"
#include "tuning.h"

/* Arrays are aligned, and padded so that vector loops may run past their end. The size is kept just before each. */
constexpr int PADDING = 256;
constexpr int MAPPED = 64 << 10;
constexpr int HUGE_PAGE = 2 << 20;

void *allocate(clustering *c, index_t count, size_t size) {
    const size_t bytes = round_up(count * (index_t)size + CACHE_LINE + PADDING, CACHE_LINE);
    char *block = bytes < MAPPED ? aligned_alloc(CACHE_LINE, bytes)
                                 : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!block || block == MAP_FAILED) return c->out_of_memory = true, nullptr;
    if (bytes < MAPPED) memset(block, 0, bytes);
    else madvise(block, bytes, MADV_HUGEPAGE);
    *(size_t *)block = bytes;
    return block + CACHE_LINE;
}

void release(void *memory) {
    if (!memory) return;
    size_t *block = (size_t *)((char *)memory - CACHE_LINE);
    if (*block < MAPPED) free(block);
    else munmap(block, *block);
}

/* One allocation holds all of a part's arrays. Those that a run never touches take no memory. */
bool take_part(clustering *c, part *p) {
    const index_t rows = round_up(p->rows, BLOCK_ROWS);
    if (!(p->norms =
              allocate(c, rows, sizeof(int32_t) * (7 + c->table.depth) + sizeof *p->each_lower * c->bounds_in_a_row)))
        return false;
    p->labels = p->norms + rows, p->counted = p->labels + rows, p->pairs = p->counted + rows;
    p->upper = (float *)(p->pairs + rows * c->table.depth), p->lower = p->upper + rows,
    p->nearest = (double *)(p->lower + rows);
    p->each_lower = (uint16_t *)(p->nearest + rows);
#ifdef MADV_POPULATE_WRITE /* one call is cheaper than a fault for each page; large arrays are left to the threads */
    const size_t used = (char *)p->upper - (char *)p->norms;
    if (used >= MAPPED && used < HUGE_PAGE) madvise((char *)p->norms - CACHE_LINE, used, MADV_POPULATE_WRITE);
#endif
    memset(p->counted, -1, rows * sizeof *p->counted);
    for (int w = 0; w < c->worker_count; w++) c->workers[w].extremes[0] = c->workers[w].extremes[1] = 0;
    over_part(c, p, c->worker_count, 10 + (double)c->d, round_points, nullptr);
    p->error = 0;
    for (int w = 0; w < c->worker_count; w++) p->error = fmaxf(p->error, (float)c->workers[w].extremes[1]);
    return p->held = true;
}

void drop_part(part *p) {
    release(p->norms);
    *p = (part){.first = p->first, .rows = p->rows};
}

typedef struct {
    clustering *c;
    part *p;
    row_work *work;
    const void *context;
} shared_rows;

static void run_part(const void *context, index_t task, index_t tasks) {
    const shared_rows *s = context;
    const span rows = piece_of(s->p->rows, BLOCK_ROWS, task, tasks);
    if (rows.first < rows.end) s->work(s->c, s->p, rows, &s->c->workers[task], s->context);
}

void over_part(clustering *c, part *p, int most_threads, double cost, row_work *work, const void *context) {
    team workers = team_for(2 * cost * (double)p->rows, attune_s_tuned.thread_work);
    workers.threads = (int)min(workers.threads, most_threads);
    attune_run_tasks(workers, workers.threads, run_part, &(shared_rows){c, p, work, context});
}

void over_held_parts(clustering *c, double cost, row_work *work, const void *context) {
    for (part *p = c->parts; p < c->parts + c->part_count; p++)
        if (p->held) over_part(c, p, c->worker_count, cost, work, context);
}

void add_among_peers(const clustering *c, double *values, index_t count) {
    if (c->group->ranks > 1) c->group->add(values, count);
}

void largest_among_peers(const clustering *c, double *values, index_t count) {
    if (c->group->ranks > 1) c->group->take_largest(values, count);
}

bool anyone_out_of_memory(clustering *c) {
    double failed = c->out_of_memory;
    largest_among_peers(c, &failed, 1);
    return c->out_of_memory = failed > 0;
}

part *part_holding(clustering *c, index_t row) {
    part *p = c->parts;
    while (row >= p->first + p->rows) p++;
    return p->held ? p : nullptr;
}
