/* Opens OpenMP teams, and keeps the runtime from hanging, multiplying threads or ending the process. */
#include "team.h"

#ifdef _OPENMP
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#include "float_mode.h"
#include "habit.h"
#include "shared.h"

/* Waking or starting threads costs about this many shares of work. */
constexpr int SHARES_TO_WAKE = 32;
constexpr int SHARES_TO_START = 512;
constexpr int REMEMBERED_CALLS = 31;
#define AWAKE_SECONDS 2e-3

/* libgomp keeps a team for each thread that has opened one. Only a few callers may leave theirs standing. */
constexpr int MOST_RESIDENTS = 2;
static atomic_int residents;
static pthread_key_t residency;

static thread_local struct {
    int size; /* of this thread's standing team */
    bool resident;
    double last_wanted;
} own;

static void release_team(void) {
    if (own.size > 1 && omp_pause_resource_all(omp_pause_soft) == 0) own.size = 0;
}

/* A forked child would wait for ever on the parent's team, so there must be none, whoever opened it. */
static void before_fork(void) {
    own.size = (int)max(own.size, 2);
    release_team();
}

static void in_child(void) {
    attune_shared()->team_in_use = false;
    residents = own.resident;
}

static void resident_left(void *unused) { (void)unused, residents--; }

/* At load, since the team that a child would miss may be the program's own. */
[[gnu::constructor]] static void set_up(void) {
    pthread_key_create(&residency, resident_left);
    pthread_atfork(before_fork, nullptr, in_child);
}

static void *wait_at(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return nullptr;
}

/* OpenMP ends the process if it cannot start a thread, so try it first. */
static int threads_that_start(int wanted) {
    pthread_t *trial = calloc(wanted, sizeof *trial);
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&gate);
    int started = 0;
    while (trial && started < wanted && pthread_create(&trial[started], nullptr, wait_at, &gate) == 0) started++;
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++) pthread_join(trial[i], nullptr);
    free(trial);
    return started;
}

/* libgomp ends the threads that a smaller team leaves out, so a team shrinks only when the limit does. */
static int team_size_for(crew workers) {
    if (!own.resident && residents < MOST_RESIDENTS && pthread_setspecific(residency, &own) == 0)
        own.resident = true, residents++;
    if (!own.resident && workers.shares < SHARES_TO_START) return 1;
    const int standing = (int)max(1, own.size);
    workers.threads = (int)max(workers.threads, min(attune_shared()->last_team, attune_thread_limit()));
    if (workers.threads <= standing) return workers.threads;
#ifdef KMP_VERSION_MAJOR /* clang's runtime would spin for 200 ms after each call */
    if (!getenv("KMP_BLOCKTIME")) kmp_set_blocktime(5);
#endif
    /* One to spare, for the runtime's own allocations. */
    return standing + (int)max(0, threads_that_start(workers.threads - standing + 1) - 1);
}

/* A call is known by its work, and by the routine that asks. */
static habit *habit_of(const void *site, double shares) {
    static thread_local struct {
        const void *site;
        double shares;
        habit learnt;
    } calls[REMEMBERED_CALLS];
    typeof(&calls[0]) call = &calls[((uintptr_t)site + (uintptr_t)(shares * 0x1p20)) % REMEMBERED_CALLS];
    if (call->site != site || call->shares != shares)
        call->site = site, call->shares = shares, call->learnt = attune_new_habit(shares >= 2);
    return &call->learnt;
}

/* A lone short call is over before sleeping workers arrive. One of a series wakes them for the rest. */
static bool is_lone_call(void) {
    const double time = omp_get_wtime(), before = own.last_wanted;
    own.last_wanted = time;
    return time - before > AWAKE_SECONDS;
}

crew attune_crew_for(double shares) {
    const int limit = omp_in_parallel() ? 1 : attune_thread_limit();
    const int most = (int)min(limit, max(2, (index_t)shares));
    if (limit == 1 || shares >= SHARES_TO_WAKE) return (crew){.threads = most, .shares = shares};
    const advice a = attune_forms_habits ? attune_follow_habit(habit_of(__builtin_return_address(0), shares))
                                         : (advice){shares >= 2, nullptr};
    const int threads = a.more ? most : most / 2;
    if (threads == 1 && a.best_seconds) return (crew){2, shares, a.best_seconds, true};
    if (threads == 1 || is_lone_call()) return (crew){.threads = 1, .shares = shares};
    return (crew){threads, shares, a.best_seconds, false};
}

static void run_parallel(int size, team_work *work, void *context) {
    const float_mode callers = get_float_mode();
    const int raised_before = raised_flags();
    atomic_int raised = 0;
#pragma omp parallel num_threads(size) firstprivate(callers, raised_before, work, context)
    {
        const float_mode workers = get_float_mode();
        const int member = omp_get_thread_num();
        if (member) set_float_mode(&callers);
        work(context, member, omp_get_num_threads());
        if (member && raised_flags() != raised_before) raised |= raised_flags();
        if (member) set_float_mode(&workers);
    }
    if (raised) raise_flags(raised);
}

void attune_run_team(crew workers, team_work *work, void *context) {
    const double start = workers.best_seconds ? omp_get_wtime() : 0;
    /* One caller at a time has a team. The others already have a core each. */
    atomic_bool *in_use = &attune_shared()->team_in_use;
    const bool held = workers.threads > 1 && !workers.alone && !atomic_exchange(in_use, true);
    const int size = held ? team_size_for(workers) : 1;
    if (size > 1) {
        run_parallel(attune_shared()->last_team = own.size = size, work, context);
        own.last_wanted = omp_get_wtime();
        if (!own.resident) release_team();
    }
    if (held) atomic_store_explicit(in_use, false, memory_order_release);
    if (size == 1) work(context, 0, 1);
    if (workers.best_seconds) *workers.best_seconds = fmin(*workers.best_seconds, omp_get_wtime() - start);
}
#else
crew attune_crew_for(double shares) { return (crew){.threads = 1, .shares = shares}; }
void attune_run_team(crew workers, team_work *work, void *context) { (void)workers, work(context, 0, 1); }
#endif
