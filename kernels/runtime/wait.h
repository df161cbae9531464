/* Waiting for another thread: spin, then offer the core to others, then nap. */
#pragma once
#include <stdatomic.h>

#include "base.h"

constexpr double NAP_SECONDS = 50e-6;

typedef struct {
    index_t looks;
    double since, seconds;
} waiting;

/* Call this each time that the condition is found false. */
INTERNAL void attune_back_off(waiting *w);

/* How far the earlier tasks of a pipeline have come. A task that waits on this keeps its core and its cache from start
 * to end, and pays one cache line, so it suits work too small for a task graph. */
typedef struct {
    alignas(CACHE_LINE) _Atomic index_t reached;
} progress;

INTERNAL index_t attune_wait_for(progress *p, index_t wanted);

/* Returns how far it has come, which is at least `wanted`. */
INLINE index_t await(progress *p, index_t wanted) {
    const index_t reached = atomic_load_explicit(&p->reached, memory_order_acquire);
    return reached >= wanted ? reached : attune_wait_for(p, wanted);
}

INLINE void advance(progress *p, index_t reached) { atomic_store_explicit(&p->reached, reached, memory_order_release); }
