#include <math.h>
#include <stdatomic.h>

#include "clock.h"
#include "team.h"

typedef struct {
    task_work *work;
    const void *context;
    index_t tasks;
    int threads;
    double *paces; /* if wanted: each member's seconds for a task */
    alignas(CACHE_LINE) _Atomic index_t handed_out;
} queue;

/* A member's first task is its own number, so repeated calls find their data in the same core's cache. */
static void take_tasks(void *context, int member, int members) {
    queue *q = context;
    const index_t busy = min(members, q->threads);
    if (member >= busy) return;
    const double start = q->paces ? now() : 0;
    int done = 0;
    for (index_t task = member; task < q->tasks; task = busy < q->tasks ? busy + q->handed_out++ : q->tasks)
        q->work(q->context, task, q->tasks), done++;
    if (q->paces) q->paces[member] = (now() - start) / done;
}

static void run_queue(crew workers, index_t tasks, task_work *work, const void *context, double *paces) {
    workers.threads = (int)min(workers.threads, tasks);
    attune_run_team(workers, take_tasks, &(queue){work, context, tasks, workers.threads, paces, 0});
}

void attune_run_tasks(crew workers, index_t tasks, task_work *work, const void *context) {
    run_queue(workers, tasks, work, context, nullptr);
}

static atomic_bool cores_keep_pace;

index_t attune_fewest_tasks(crew workers) { return cores_keep_pace ? workers.threads : tasks_for(workers); }

void attune_run_equal_tasks(crew workers, index_t tasks, task_work *work, const void *context) {
    if (tasks_for(workers) == workers.threads) return run_queue(workers, tasks, work, context, nullptr);
    double paces[workers.threads], fastest = INFINITY, slowest = 0;
    for (int member = 0; member < workers.threads; member++) paces[member] = 0;
    run_queue(workers, tasks, work, context, paces);
    for (int member = 0; member < workers.threads && paces[member] > 0; member++)
        fastest = fmin(fastest, paces[member]), slowest = fmax(slowest, paces[member]);
    cores_keep_pace = slowest < 1.2 * fastest;
}
