/* A small seeded generator (SplitMix64): the same seed gives the same numbers everywhere. */
#pragma once
#include <math.h>
#include <stdint.h>

static inline uint64_t next_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

/* In [0, 1). */
static inline double random_fraction(uint64_t *state) { return (double)(next_random(state) >> 11) * 0x1p-53; }

/* Log-uniform, and one in four a power of two, since programs like those and caches do not. Large ones are shrunk. */
static inline int draw_size(int least, int most, double shrink, uint64_t *seed) {
    const double exponent = log2(least) + random_fraction(seed) * log2((double)most / least);
    const double shrunk = exponent > 7 ? exponent + log2(shrink) : exponent;
    return (int)lround(fmin(most, fmax(least * shrink, exp2(next_random(seed) % 4 ? shrunk : round(shrunk)))));
}
