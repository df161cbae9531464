#include "relay.h"

#include <sched.h>

index_t attune_wait_for(baton *b, index_t wanted) {
    constexpr int LOOKS_BEFORE_YIELDING = 20000; /* the thread that is awaited may need this core */
    for (index_t looks = 0;; looks++) {
        const index_t reached = atomic_load_explicit(&b->reached, memory_order_acquire);
        if (reached >= wanted) return reached;
        if (looks > LOOKS_BEFORE_YIELDING) sched_yield();
    }
}
