#include "rates.h"

#include <math.h>

#include "clock.h"
#include "vector.h"

static void keep(vector v) {
    volatile vector kept = v;
    (void)kept;
}

double peak_gflops(void) TYPED(peak_gflops);
double peak_gflops(void) {
    constexpr int CHAINS = REGISTERS * 3 / 4;
    constexpr int STEPS = 100000;
    constexpr int ROUNDS = 30;
    const volatile real unknown = (real)0.5;
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        vector chain[CHAINS];
        const vector half = splat(unknown);
        UNROLLED for (int c = 0; c < CHAINS; c++) chain[c] = splat(unknown);
        const double start = now();
        for (int step = 0; step < STEPS; step++) {
            UNROLLED for (int c = 0; c < CHAINS; c++) chain[c] = fused(chain[c], half, half);
        }
        UNROLLED for (int c = 0; c < CHAINS; c++) keep(chain[c]);
        best = fmin(best, now() - start);
    }
    return 2e-9 * LANES * CHAINS * STEPS / best;
}

#ifdef PRECISION_d
double attune_d_read_rate(const void *data, size_t bytes) {
    constexpr int STREAMS = 8;
    constexpr int ROUNDS = 3;
    constexpr int LEAST_BYTES = 32 << 20;
    const size_t passes = 1 + LEAST_BYTES / bytes;
    const lane_numbers *words = data;
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        lane_numbers seen[STREAMS] = {{0}};
        const double start = now();
        for (size_t pass = 0; pass < passes; pass++)
            for (size_t i = 0; i < bytes / sizeof *words; i += STREAMS) {
                UNROLLED for (int s = 0; s < STREAMS; s++) seen[s] += words[i + s];
            }
        UNROLLED for (int s = 0; s < STREAMS; s++) keep((vector)seen[s]);
        best = fmin(best, now() - start);
    }
    return 1e-9 * (double)(bytes * passes) / best;
}
#endif
