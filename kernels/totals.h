/* Long sums. In single precision a chain of additions of one sign drifts by up to a third of its length in units of
 * the last place, and in the end stalls. So chains are kept short, and their results are added in double precision. */
#pragma once
#include "arithmetic.h"

constexpr bool SINGLE = sizeof(real) == sizeof(float);
constexpr index_t LONGEST_CHAIN = 256;

#if PARTS == 2
typedef double _Complex wide;
#else
typedef double wide;
#endif

typedef double wide_vector __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double)), may_alias));

/* Both arrays fill whole vectors. */
INLINE void add_to_totals(wide *totals, const scalar *sums, index_t count) {
    for (index_t i = 0; i < count; i += WIDTH)
        *(wide_vector *)(totals + i) += __builtin_convertvector(load(sums + i), wide_vector);
}

INLINE void round_totals(const wide *totals, scalar *sums, index_t count) {
    for (index_t i = 0; i < count; i += WIDTH)
        store(sums + i, __builtin_convertvector(*(const wide_vector *)(totals + i), vector));
}
