/* Reads points of any type as vectors of doubles. */
#pragma once
#include <string.h>

#include "arithmetic.h"
#include "clustering.h"

INLINE half_vector load_bytes(const uint8_t *at, index_t count) {
    typedef int32_t words __attribute__((vector_size(sizeof(half_vector))));
    words whole = {};
    if (count >= WIDTH) {
        UNROLLED for (int lane = 0; lane < WIDTH; lane++) whole[lane] = at[lane];
    } else {
        for (int lane = 0; lane < count; lane++) whole[lane] = at[lane];
    }
    return __builtin_convertvector(whole, half_vector);
}

/* Values `first` on, counted through the whole array. Lanes past `count` are 0. */
INLINE vector load_values(const attune_points *points, index_t first, index_t count) {
    if (points->type == ATTUNE_DOUBLE) {
        const double *at = (const double *)points->values + first;
        return count >= WIDTH ? load(at) : load_part(at, first_scalars(count));
    }
    half_vector narrow = {0};
    const bool inside = first + WIDTH <= points->rows * points->columns;
    if (__builtin_expect(points->type == ATTUNE_UINT8, false))
        narrow = load_bytes((const uint8_t *)points->values + first, inside ? WIDTH : count);
    else if (inside) memcpy(&narrow, (const float *)points->values + first, sizeof narrow);
    else
        for (int lane = 0; lane < WIDTH; lane++)
            narrow[lane] = lane < count ? ((const float *)points->values)[first + lane] : 0;
    const vector wide = widened_floats(narrow);
    return count >= WIDTH ? wide : choose(first_scalars(count), wide, splat(0));
}

/* For a pass over all the values that does too much with each for the processor's own prefetching to keep ahead. */
INLINE void fetch_later_values(const attune_points *points, index_t first) {
    fetch(points->values, first * value_bytes(points) + FETCH_BYTES);
}

INLINE vector load_coordinates(const attune_points *points, index_t row, index_t column) {
    return load_values(points, row * points->columns + column, points->columns - column);
}

INLINE attune_points one_point(const clustering *c, const double *values) {
    return (attune_points){values, ATTUNE_DOUBLE, 1, c->d};
}

INLINE vector squared_differences(const attune_points *points, index_t row, const double *centre) {
    constexpr int STREAMS = 4;
    vector sums[STREAMS] = {0};
    index_t j = 0;
    for (; j + STREAMS * WIDTH <= points->columns; j += STREAMS * WIDTH) {
        UNROLLED for (int s = 0; s < STREAMS; s++) {
            const vector difference =
                load_values(points, row * points->columns + j + s * WIDTH, WIDTH) - load(centre + j + s * WIDTH);
            sums[s] = fused(difference, difference, sums[s]);
        }
    }
    if (j) sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; j < points->columns; j += WIDTH) {
        const vector difference = load_coordinates(points, row, j) - load(centre + j);
        sums[0] = fused(difference, difference, sums[0]);
    }
    return sums[0];
}

/* The definition of distance: every label answers to this sum, taken in this order. */
INLINE double squared_distance(const attune_points *points, index_t row, const double *centre) {
    return sum_of_lanes(squared_differences(points, row, centre));
}
