/* The vectors of levels 1 and 2. */
#pragma once
#include "plan/planner.h"
#include "runtime/scheduler.h"

/* Element i is at[i * step], whatever the sign of the step. */
typedef struct {
    scalar *at;
    index_t count, step;
} strided;

/* With a negative increment, BLAS starts from the far end. */
INLINE strided from_increment(const scalar *array, index_t count, index_t increment) {
    return (strided){(scalar *)(increment < 0 && count > 0 ? array + (1 - count) * increment : array), count,
                     increment};
}

INLINE scalar *entry(strided x, index_t i) { return x.at + i * x.step; }
INLINE strided stretch(strided x, index_t first, index_t end) {
    return (strided){entry(x, first), end - first, x.step};
}
INLINE strided contiguous(scalar *at, index_t count) { return (strided){at, count, 1}; }

/* How many scalars lie between an address and the vector boundary before it. */
INLINE index_t past_boundary(const scalar *at) { return (index_t)((uintptr_t)at % sizeof(vector) / sizeof(scalar)); }

/* The address may lie before the array, so it is not formed by pointer arithmetic. */
INLINE const scalar *moved_back(const scalar *at, index_t count) {
    return (const scalar *)((uintptr_t)at - count * sizeof(scalar)); // NOLINT(performance-no-int-to-ptr)
}

/* For a long pass, if the plan says so. */
INLINE void fetch_later(const scalar *at, int vectors) {
    constexpr int LEAD_BYTES = 1536;
    UNROLLED for (int byte = 0; byte < vectors * (int)sizeof(vector); byte += CACHE_LINE) fetch(at, LEAD_BYTES + byte);
}

INLINE bool pass_fetches(index_t count, bool writes) {
    return plan_for(OP_VECTOR_PASS, writes ? IS_WRITES : 0, count, 1, 1).options & FETCH;
}

/* For work that memory limits, in vectors read or written. */
INLINE team team_for_traffic(double scalars) { return team_for(scalars / WIDTH, tuned.thread_traffic); }
