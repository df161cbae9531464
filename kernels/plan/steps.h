/* Sizes fall into steps, which end at 1, 2, 3, 4, 6, 8, 12 and so on to 4096, and then at each power of 4 to 2^20. */
#pragma once
#include "base.h"

constexpr int TINY = 32;

INLINE unsigned step_of(index_t size) {
    static const uint8_t tiny[TINY] = {0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7,
                                       8, 8, 8, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 9, 9};
    const uint64_t below = size - 1;
    if (__builtin_expect(below < TINY, true)) return tiny[below];
    const unsigned octave = 63 - __builtin_clzll(below);
    return octave < 12 ? 2 * octave + (below >> (octave - 1) & 1) : (unsigned)min(28, 18 + octave / 2);
}

INLINE index_t end_of_step(unsigned step) {
    if (step >= 24) return (index_t)1 << (2 * step - 34);
    return step < 4 ? step + 1 : (index_t)(3 + step % 2) << (step / 2 - 1);
}

INLINE index_t start_of_step(unsigned step) { return step ? end_of_step(step - 1) + 1 : 1; }
