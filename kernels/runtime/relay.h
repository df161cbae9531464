/* For tasks that are handed out in order and wait for earlier ones as they go. A task keeps its core and its cache from
 * start to end, and a wait costs one cache line, so this pays on work too small for a task graph. */
#pragma once
#include <stdatomic.h>

#include "team.h"

typedef struct {
    alignas(CACHE_LINE) _Atomic index_t reached;
} baton;

INTERNAL index_t attune_wait_for(baton *b, index_t wanted);

/* Returns how far it has come, which is at least `wanted`. */
INLINE index_t await(baton *b, index_t wanted) {
    const index_t reached = atomic_load_explicit(&b->reached, memory_order_acquire);
    return reached >= wanted ? reached : attune_wait_for(b, wanted);
}

INLINE void pass_on(baton *b, index_t reached) { atomic_store_explicit(&b->reached, reached, memory_order_release); }
