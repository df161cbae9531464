/* The vectors of levels 1 and 2. */
#pragma once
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

/* For work that memory limits, in vectors read or written. */
INLINE crew crew_for_traffic(double scalars) { return crew_for(scalars / WIDTH, tuned.thread_traffic); }
