/* Settles how many threads a call may use. */
#include <time.h>

#include "cores.h"
#include "shared.h"

shared_state *attune_shared(void) {
    static shared_state alone;
    return &attune_shared_state_1 ? &attune_shared_state_1 : &alone;
}

#ifdef _OPENMP
#include <omp.h>

static cpu_mask allowed_cpus(void) {
    cpu_mask allowed = {0};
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

static int cpus_at_load;

[[gnu::constructor]] static void note_cpus(void) {
    const cpu_mask allowed = allowed_cpus();
    cpus_at_load = CPU_COUNT_S(sizeof allowed, allowed.sets);
}

static thread_local struct {
    long checked_at;
    int cpus, room, from_attune_variable;
    bool from_openmp_variable;
} known;

/* A program may change its affinity or environment at any time, so look again at each tick of the coarse clock. */
static void refresh(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (known.room && known.checked_at == now.tv_nsec) return;
    known.checked_at = now.tv_nsec;
    known.from_attune_variable = attune_count_in_environment("ATTUNE_NUM_THREADS");
    known.from_openmp_variable = attune_count_in_environment("OMP_NUM_THREADS");
    const cpu_mask allowed = allowed_cpus();
    const int cpus = CPU_COUNT_S(sizeof allowed, allowed.sets);
    if (!known.room || cpus != known.cpus) known.room = attune_room_for_threads("", &allowed);
    known.cpus = cpus;
}

int attune_thread_limit(void) {
    const int chosen = atomic_load_explicit(&attune_shared()->chosen_threads, memory_order_relaxed);
    if (chosen > 0) return chosen;
    refresh();
    if (known.from_attune_variable) return known.from_attune_variable;
    /* Left alone, OpenMP counts every hardware thread. Any other number is somebody's choice. */
    const int openmp = omp_get_max_threads();
    return known.from_openmp_variable || openmp != cpus_at_load ? (int)min(openmp, MOST_CPUS) : known.room;
}
#else
int attune_thread_limit(void) { return 1; }
#endif
