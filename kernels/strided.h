/* The vectors of levels 1 and 2. */
#pragma once
#include "runtime/scheduler.h"
#include "tile.h"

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

/* For work that memory limits, in vectors read or written. */
INLINE team team_for_traffic(double scalars) { return team_for(scalars / WIDTH, tuned.thread_traffic); }
