#include "workers.h"

#include <linux/futex.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"
#include "shared.h"
#include "thread_limit.h"
#include "unwind.h"
#include "wait.h"

shared_state *attune_shared(void) {
    static shared_state alone;
    return &attune_shared_state_2 ? &attune_shared_state_2 : &alone;
}

/* ---- A worker's life */

/* With more threads than cores, a worker only takes time from others, and delays the caller whenever it is put off. */
typedef struct {
    double awake_since, cpu_seconds, rest;
    long naps, preemptions;
} core_watch;

static void rest_if_core_is_shared(core_watch *w, _Atomic double *rests_until) {
    constexpr double WINDOW = 4e-3;
    constexpr double LONGEST_REST = 1;
    const double time = now(), awake = time - w->awake_since;
    if (awake < WINDOW) return;
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    const double cpu_seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    const double accounted = cpu_seconds - w->cpu_seconds + 2 * NAP_SECONDS * (double)(usage.ru_nvcsw - w->naps);
    const bool shared = usage.ru_nivcsw > w->preemptions && accounted < 0.7 * awake;
    const double rest = shared ? fmin(LONGEST_REST, fmax(WINDOW, 4 * w->rest)) : w->rest / 2;
    *w = (core_watch){time, cpu_seconds, rest, usage.ru_nvcsw, usage.ru_nivcsw};
    if (shared) *rests_until = time + rest;
}

static bool change_state(mailbox *box, worker_state from, worker_state to) {
    return atomic_compare_exchange_strong(&box->state, &from, to);
}

static void accept_offer(mailbox *box, core_watch *watch) {
    _Atomic double *rests_until = &attune_shared()->rests_until[box - attune_shared()->workers];
    rest_if_core_is_shared(watch, rests_until);
    const bool sleepy = attune_waits_passively() || *rests_until > now();
    for (waiting idle = {};;) {
        const worker_state state = atomic_load_explicit(&box->state, memory_order_relaxed);
        if (state == OFFERED && change_state(box, OFFERED, WORKING)) return;
        if (!sleepy && idle.seconds < AWAKE_SECONDS) attune_back_off(&idle);
        else if (change_state(box, IDLE, ASLEEP)) {
            rest_if_core_is_shared(watch, rests_until);
            const double asleep_since = now();
            while (box->state == ASLEEP) syscall(SYS_futex, &box->state, FUTEX_WAIT_PRIVATE, ASLEEP, nullptr);
            watch->awake_since += now() - asleep_since;
            idle = (waiting){};
        }
    }
}

[[noreturn]] static void serve(mailbox *box) {
    for (core_watch watch = {now(), seconds_on(CLOCK_THREAD_CPUTIME_ID), 0, 0, 0};;) {
        accept_offer(box, &watch);
        const float_mode own = get_float_mode();
        set_float_mode(&box->mode);
        box->work(box->context, box->member);
        box->raised_flags = raised_flags();
        atomic_store_explicit(&box->state, IDLE, memory_order_release);
        set_float_mode(&own);
    }
}

static void *worker_main(void *argument) {
    mailbox *box = argument;
    pthread_setname_np(pthread_self(), "attune");
    const float_mode own = get_float_mode();
    jmp_buf escape;
    box->escape = &escape;
    if (_setjmp(escape)) set_float_mode(&own), box->state = IDLE;
    serve(box);
}

void attune_leave_if_abandoned(void) {
    shared_state *s = attune_shared();
    if (!atomic_load_explicit(&s->abandoned, memory_order_acquire)) return;
    for (int w = 0; w < s->started; w++)
        if (pthread_equal(s->workers[w].thread, pthread_self())) _longjmp(*s->workers[w].escape, 1);
}

/* ---- The caller's side */

/* Workers block every signal, so the program's handlers run on its own threads. They never ask OpenMP anything, since
 * it would then count them as its own. */
static bool start_worker(shared_state *s) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    mailbox *box = &s->workers[s->started];
    box->state = IDLE;
    const bool started = pthread_create(&box->thread, nullptr, worker_main, box) == 0;
    const cpu_mask allowed = attune_allowed_cpus();
    if (started) pthread_setaffinity_np(box->thread, sizeof allowed, allowed.sets), s->started++;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return started;
}

static void forget_workers(void) {
    shared_state *s = attune_shared();
    for (int w = 0; w < s->started; w++) {
        s->rests_until[w] = 0;
        s->workers[w].state = ASLEEP;
    }
    s->started = 0;
    s->abandoned = false;
    s->holder = nullptr;
}

/* A static gfortran program takes any use of threads to mean that all of these are linked, and calls them at exit. */
[[gnu::used]] static void (*const wanted_by_fortran[])(void) = {
#define KEEP(name) (void (*)(void)) pthread_##name
    KEEP(cond_broadcast), KEEP(cond_destroy),  KEEP(cond_init),    KEEP(cond_wait),     KEEP(getspecific),
    KEEP(join),           KEEP(key_create),    KEEP(key_delete),   KEEP(mutex_destroy), KEEP(mutex_init),
    KEEP(mutex_lock),     KEEP(mutex_trylock), KEEP(mutex_unlock), KEEP(once),          KEEP(setspecific)};

[[gnu::constructor]] static void prepare_for_fork(void) { pthread_atfork(nullptr, nullptr, forget_workers); }

int attune_threads_at_hand(int wanted, double time) {
    const shared_state *s = attune_shared();
    for (int w = 0, started = s->started; w < started; w++) wanted -= s->rests_until[w] > time;
    return (int)max(1, wanted);
}

bool attune_workers_are_held(void) { return atomic_load_explicit(&attune_shared()->holder, memory_order_relaxed); }
int attune_workers_started(void) { return attune_shared()->started; }
bool attune_workers_are_awake(void) { return attune_shared()->workers[0].state != ASLEEP; }

static void offer(mailbox *box, int member, team_work *work, void *context) {
    box->member = member, box->work = work, box->context = context, box->mode = get_float_mode();
    box->raised_flags = 0;
    if (atomic_exchange(&box->state, OFFERED) == ASLEEP) syscall(SYS_futex, &box->state, FUTEX_WAKE_PRIVATE, 1);
}

/* Withdraws the offer, or waits for the work to end. */
static void recall(mailbox *box) {
    for (waiting wait = {};; attune_back_off(&wait)) {
        const worker_state state = atomic_load_explicit(&box->state, memory_order_acquire);
        if (state == ASLEEP || state == IDLE || (state == OFFERED && change_state(box, OFFERED, IDLE))) return;
    }
}

static void abandon(void *holder) {
    shared_state *s = attune_shared();
    if (s->holder != holder) return;
    s->abandoned = true;
    for (int w = 0; w < s->started; w++) {
        recall(&s->workers[w]);
        syscall(SYS_futex, &s->workers[w].state, FUTEX_WAKE_PRIVATE, 1); /* the jump may have cut an offer short */
    }
    s->abandoned = false;
    s->holder = nullptr;
}

void attune_run_team(int threads, double time, team_work *work, void *context) {
    shared_state *s = attune_shared();
    unwind_guard guard;
    push_guard(&guard, abandon, &guard);
    /* One caller at a time has the workers. The others already have a core each. */
    const bool held = atomic_compare_exchange_strong(&s->holder, &(void *){}, &guard);
    bool offered[MOST_THREADS];
    int asked = 0;
    for (int member = 1; held && member < threads && asked < MOST_THREADS; asked++) {
        if (asked == s->started && !start_worker(s)) break;
        offered[asked] = !(s->rests_until[asked] > time);
        if (offered[asked]) offer(&s->workers[asked], member++, work, context);
    }
    work(context, 0);
    int flags = 0;
    for (int w = 0; w < asked; w++)
        if (offered[w]) recall(&s->workers[w]), flags |= s->workers[w].raised_flags;
    if (flags & ~raised_flags()) raise_flags(flags);
    if (held) atomic_store_explicit(&s->holder, nullptr, memory_order_release);
    pop_guard(&guard, false);
}
