#include "batch.h"

#include "multiply.h"
#include "runtime/scheduler.h"

static void run_part(const void *context, index_t task, index_t tasks) {
    const batch *all = context;
    const span own = piece_of(all->count, 1, task, tasks);
    for (index_t i = own.first; i < own.end; i++) {
        product p = all->first;
        p.a.at = all->list_c ? (scalar *)all->list_a[i] : p.a.at + i * all->stride_a;
        p.b.at = all->list_c ? (scalar *)all->list_b[i] : p.b.at + i * all->stride_b;
        p.c.at = all->list_c ? all->list_c[i] : p.c.at + i * all->stride_c;
        multiply(p);
    }
}

void multiply_batch(const batch *all) {
    constexpr int WORK_OF_A_CALL = 100;
    const product *p = &all->first;
    const double each = work_of(p->c.rows, p->c.columns, p->a.columns) + WORK_OF_A_CALL;
    const team workers = team_for(each * (double)all->count, tuned.thread_work);
    /* A few large products are better shared one at a time. */
    const bool few_and_large = all->count < 4 * workers.threads && each > (double)tuned.thread_work * workers.threads;
    if (workers.threads == 1 || few_and_large) run_part(all, 0, 1);
    else attune_run_tasks(workers, min(all->count, tasks_for(workers)), run_part, all);
}
