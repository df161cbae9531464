#include "scheduler.h"

#include <math.h>

#include "clock.h"
#include "scratch.h"
#include "small_team.h"
#include "wait.h"
#include "workers.h"

static void run_on(team workers, team_work *work, void *context) {
    const double start = workers.best_seconds ? now() : 0;
    if (workers.threads == 1 || workers.alone) work(context, 0);
    else if (workers.led) attune_run_small_team(workers.led, work, context);
    else attune_run_team(workers.threads, workers.time, work, context);
    if (workers.best_seconds) *workers.best_seconds = fmin(*workers.best_seconds, now() - start);
}

/* ---- Loops */

typedef struct {
    alignas(CACHE_LINE) task_work *work;
    const void *context;
    index_t tasks;
    double *paces; /* if wanted: each member's seconds for a task */
    _Atomic index_t handed_out;
    int threads;
    atomic_bool taken[MOST_THREADS]; /* each member's first task */
} loop;

INLINE bool take_first_task(loop *l, index_t member) {
    return !atomic_load_explicit(&l->taken[member], memory_order_relaxed) && !atomic_exchange(&l->taken[member], true);
}

/* A member's first task is its own number, so repeated calls find their data in the same core's cache. Those of
 * members that are late go next, since later tasks may wait for them. */
static void take_tasks(void *context, int member) {
    loop *l = context;
    const double start = l->paces ? now() : 0;
    int done = 0;
    if (member >= l->threads) return;
    if (member == 0 || take_first_task(l, member)) l->work(l->context, member, l->tasks), done++;
    for (int late = 1; late < l->threads; late++)
        if (take_first_task(l, late)) l->work(l->context, late, l->tasks), done++;
    for (index_t task; l->threads < l->tasks && (task = l->handed_out++) < l->tasks; done++)
        attune_leave_if_abandoned(), l->work(l->context, task, l->tasks);
    if (l->paces && done) l->paces[member] = (now() - start) / done;
}

static void run_loop(team workers, index_t tasks, task_work *work, const void *context, double *paces) {
    workers.threads = (int)min(workers.threads, tasks);
    if (workers.threads <= 1 && !workers.best_seconds) {
        for (index_t task = 0; task < tasks; task++) work(context, task, tasks);
        return;
    }
    loop l;
    l.work = work, l.context = context, l.tasks = tasks, l.paces = paces, l.threads = workers.threads;
    atomic_init(&l.handed_out, workers.threads);
    for (int member = 0; member < workers.threads; member++) atomic_init(&l.taken[member], false);
    if (tasks > 0) run_on(workers, take_tasks, &l);
}

void attune_run_tasks(team workers, index_t tasks, task_work *work, const void *context) {
    run_loop(workers, tasks, work, context, nullptr);
}

static atomic_bool cores_keep_pace;

index_t attune_fewest_tasks(team workers) { return cores_keep_pace ? workers.threads : tasks_for(workers); }

void attune_run_equal_tasks(team workers, index_t tasks, task_work *work, const void *context) {
    if (tasks_for(workers) == workers.threads) return run_loop(workers, tasks, work, context, nullptr);
    double paces[workers.threads], fastest = INFINITY, slowest = 0;
    for (int member = 0; member < workers.threads; member++) paces[member] = INFINITY;
    run_loop(workers, tasks, work, context, paces);
    for (int member = 0; member < min(workers.threads, tasks); member++)
        fastest = fmin(fastest, paces[member]), slowest = fmax(slowest, paces[member]);
    cores_keep_pace = slowest < 1.2 * fastest;
}

/* ---- Graphs */

typedef struct {
    graph tasks;
    team workers;
    atomic_bool locked;
} running_graph;

static void lock(running_graph *r) {
    for (waiting wait = {}; atomic_load_explicit(&r->locked, memory_order_relaxed) || atomic_exchange(&r->locked, true);
         attune_back_off(&wait))
        attune_leave_if_abandoned();
}

static void take_ready_tasks(void *context, [[maybe_unused]] int member) {
    running_graph *r = context;
    for (node *own = nullptr; own || r->tasks.unfinished;) {
        attune_leave_if_abandoned();
        lock(r);
        if (own) attune_finish_node(&r->tasks, own);
        own = attune_take_node(&r->tasks, own_group());
        atomic_store_explicit(&r->locked, false, memory_order_release);
        if (own) own->work.run(&own->work);
        for (waiting wait = {}; !own && !r->tasks.ready && r->tasks.unfinished; attune_back_off(&wait))
            attune_leave_if_abandoned();
    }
}

static void run_described(graph *g) {
    running_graph *r = (running_graph *)g;
    run_on(r->workers, take_ready_tasks, r);
}

void attune_run_graph(team workers, index_t blocks, void (*describe)(graph *g, void *context), void *context) {
    const bool shared = workers.threads > 1 && !workers.alone;
    SCRATCH(room, SMALL_STACK_SCRATCH_BYTES, shared ? POOL_BLOCK_BYTES : 0);
    running_graph r = {.workers = {workers.threads, .time = workers.time}};
    const double start = now();
    attune_open_graph(&r.tasks, room.borrowed ? workers.threads : 1, blocks, room.at, room.bytes, run_described);
    describe(&r.tasks, context);
    attune_flush_graph(&r.tasks);
    if (workers.best_seconds) *workers.best_seconds = fmin(*workers.best_seconds, now() - start);
}
