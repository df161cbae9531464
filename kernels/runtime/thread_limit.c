#include "thread_limit.h"

#include <stdlib.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "shared.h"

#ifdef _OPENMP
#include <omp.h>

/* The environment is read once: getenv races with the program's setenv. */
static struct {
    int from_attune_variable, from_rival_variable, openmp, hardware_threads, online;
    bool from_openmp_variable, passive;
    rank_layout ranks;
} at_load;

[[gnu::constructor(102)]] static void read_environment(void) {
    at_load.from_attune_variable = attune_count_in_environment("ATTUNE_NUM_THREADS");
    at_load.from_rival_variable =
        attune_count_in_environment("OPENBLAS_NUM_THREADS") ?: attune_count_in_environment("MKL_NUM_THREADS");
    at_load.from_openmp_variable = attune_count_in_environment("OMP_NUM_THREADS");
    at_load.openmp = omp_get_max_threads(), at_load.hardware_threads = omp_get_num_procs(),
    at_load.online = (int)sysconf(_SC_NPROCESSORS_ONLN);
    const char *policy = getenv("OMP_WAIT_POLICY");
    at_load.passive = policy && strcasecmp(policy, "passive") == 0;
    at_load.ranks = attune_rank_layout();
}

bool attune_waits_passively(void) { return at_load.passive; }

cpu_mask attune_allowed_cpus(void) {
    cpu_mask allowed = {};
    /* When OpenMP binds threads, the caller's own mask is a single place. */
    const int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
    for (int place = 0; place < places; place++) {
        int cpus[max(1, omp_get_place_num_procs(place))];
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < omp_get_place_num_procs(place); i++) CPU_SET_S(cpus[i], sizeof allowed, allowed.sets);
    }
    if (places == 0) sched_getaffinity(0, sizeof allowed, allowed.sets);
    return allowed;
}

/* A program may change its affinity at any time, so look again at each tick of the coarse clock. */
static int room_for_threads(void) {
    static thread_local struct {
        long checked_at;
        int cpus, room;
    } known;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (known.room && known.checked_at == now.tv_nsec) return known.room;
    const cpu_mask allowed = attune_allowed_cpus();
    const int cpus = CPU_COUNT_S(sizeof allowed, allowed.sets);
    if (!known.room || cpus != known.cpus) known.room = attune_room_for_threads("", &allowed, at_load.ranks);
    known.cpus = cpus, known.checked_at = now.tv_nsec;
    return known.room;
}

/* Left alone, OpenMP counts every hardware thread that it saw. Any other number is somebody's choice. */
static int threads_by_other_controls(void) {
    const int openmp = omp_get_max_threads();
    if (at_load.from_rival_variable && openmp == at_load.openmp) return at_load.from_rival_variable;
    const bool left_alone = openmp == at_load.hardware_threads || openmp == at_load.online;
    return left_alone && !at_load.from_openmp_variable ? room_for_threads() : openmp;
}

static int wanted_threads(void) {
    const int chosen = atomic_load_explicit(&attune_shared()->chosen_threads, memory_order_relaxed);
    if (chosen > 0) return chosen;
    if (at_load.from_attune_variable) return at_load.from_attune_variable;
    int (*followed)(void) = attune_shared()->followed;
    return (int)max(1, min(threads_by_other_controls(), followed ? followed() : MOST_THREADS));
}

int attune_thread_limit(void) { return (int)min(min(wanted_threads(), omp_get_thread_limit()), MOST_THREADS); }
int attune_threads_for_a_call(void) { return omp_in_parallel() ? 1 : attune_thread_limit(); }
#else
int attune_thread_limit(void) { return 1; }
int attune_threads_for_a_call(void) { return 1; }
cpu_mask attune_allowed_cpus(void) { return (cpu_mask){}; }
bool attune_waits_passively(void) { return true; }
#endif
