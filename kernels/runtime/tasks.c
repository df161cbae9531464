#include <stdatomic.h>

#include "team.h"

typedef struct {
    task_work *work;
    const void *context;
    index_t tasks;
    int threads;
    _Alignas(CACHE_LINE) _Atomic index_t handed_out;
} queue;

/* A member's first task is its own number, so repeated calls find their data in the same core's cache. */
static void take_tasks(void *context, int member, int members) {
    queue *q = context;
    const index_t busy = min(members, q->threads);
    for (index_t task = member; member < busy && task < q->tasks; task = busy + q->handed_out++) {
        q->work(q->context, task, q->tasks);
        if (busy >= q->tasks) return;
    }
}

void attune_run_tasks(crew workers, index_t tasks, task_work *work, const void *context) {
    workers.threads = (int)min(workers.threads, tasks);
    attune_run_team(workers, take_tasks, &(queue){work, context, tasks, workers.threads, 0});
}
