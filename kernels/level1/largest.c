/* i?amax: find the block that first holds the largest size, then look through that block alone. */
#include "level1.h"

constexpr int STREAMS = 4;
constexpr int BLOCK = 16 * STREAMS * WIDTH;

/* A NaN never wins a comparison, so it is passed over. */
INLINE real largest_size(const scalar *x, index_t n) {
    vector best[STREAMS] = {0};
    index_t i = 0;
    for (; i + STREAMS * WIDTH <= n; i += STREAMS * WIDTH) {
        UNROLLED for (int s = 0; s < STREAMS; s++) best[s] = larger(sizes(load(x + i + s * WIDTH)), best[s]);
    }
    for (; i < n; i += WIDTH) best[0] = larger(sizes(load_part(x + i, first_scalars(min(WIDTH, n - i)))), best[0]);
    return largest_lane(larger(larger(best[0], best[1]), larger(best[2], best[3])));
}

index_t largest_entry(ONE_VECTOR) {
    if (n < 1) return 0;
    real best = size_of(x[0]);
    index_t where = 0;
    if (x_step != 1) {
        _Pragma("GCC unroll 4") for (index_t i = 1; i < n; i++) {
            if (__builtin_expect(!(size_of(x[i * x_step]) > best), 1)) continue;
            best = size_of(x[i * x_step]), where = i;
            __asm__(""); /* keeps the branch: a conditional move would make each element wait for the last */
        }
        return where + 1;
    }
    for (index_t i = 0; i < n; i += BLOCK) {
        const real size = largest_size(x + i, min(BLOCK, n - i));
        if (size > best) best = size, where = i;
    }
    if (__builtin_isnan(best)) return where + 1;
    for (; where < n; where += WIDTH) {
        const lane_mask found =
            equal_lanes(sizes(load_part(x + where, first_scalars(min(WIDTH, n - where)))), splat(best));
        if (found) return where + __builtin_ctzll(found) / PARTS + 1;
    }
    return 1;
}
