#include "stages.h"

#include <math.h>

/* Most valuable first. Only the first and third compile anything. */
const stage stages[] = {
    {"tile", 0.08, {{TILE_SHAPES, SET_tile_vectors, LARGE, {0}}}},
    {"blocks",
     0.10,
     {{MODEL_BLOCKS, SET_block_depth, LARGE, {0}},
      {MULTIPLES, SET_block_depth, LARGE, {1.5, 0.67}},
      {MULTIPLES, SET_block_rows, LARGE, {1.5, 0.67}},
      {MULTIPLES, SET_block_columns, LARGE, {0.25}}}},
    {"unroll and prefetch", 0.09, {{VALUES, SET_prefetch, LARGE, {0, 16}}, {VALUES, SET_unroll, LARGE, {8, 2, 4}}}},
    {"thin products",
     0.03,
     {{MULTIPLES, SET_stream_depth, STREAMED, {0.5, 2}}, {MULTIPLES, SET_dot_depth, SKINNY, {0.25}}}},
    {"k-means",
     0.01,
     {{VALUES, SET_distance_vectors, CLUSTERS, {1, 2, 3}}, {MULTIPLES, SET_bounded_work, CLUSTERS, {0.4, 2.5}}}},
    {"thread thresholds",
     0.04,
     {{MULTIPLES, SET_thread_work, THREADED_PRODUCTS, {0.4, 3}},
      {MULTIPLES, SET_thread_traffic, THREADED_VECTORS, {0.4, 3}},
      {MULTIPLES, SET_thread_factor_work, THREADED_FACTORS, {0.3, 3}}}},
};
const int stage_count = sizeof stages / sizeof *stages;

static variant with_shape(variant base, const index_t shape[2]) {
    return with_setting(with_setting(base, SET_tile_vectors, shape[0]), SET_tile_columns, shape[1]);
}

static variant with_blocks_of(variant base, const variant *seed) {
    const setting blocks[] = {SET_block_depth, SET_block_rows, SET_block_columns};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) base.values[blocks[i]] = seed->values[blocks[i]];
    return base;
}

static variant with_step(variant base, const knob *turned, double step) {
    const double value = turned->kind == MULTIPLES ? step * (double)base.values[turned->which] : step;
    const variant moved = with_setting(base, turned->which, lround(value));
    if (turned->which != SET_block_depth) return moved;
    /* The block of A keeps its size, which has its own knob. */
    const index_t area = base.values[SET_block_rows] * base.values[SET_block_depth];
    return with_setting(moved, SET_block_rows, area / moved.values[SET_block_depth]);
}

int turn_knob(const knob *turned, const variant *base, const model *proposed, variant candidates[MOST_SHAPES]) {
    int count = 0;
    for (int i = 0; i < MOST_SHAPES; i++) {
        if (turned->kind == TILE_SHAPES && i < proposed->shape_count)
            candidates[count] = with_shape(*base, proposed->shapes[i]);
        else if (turned->kind == MODEL_BLOCKS && i == 0) candidates[count] = with_blocks_of(*base, &proposed->seed);
        else if (turned->kind >= VALUES && i < MOST_STEPS && (i == 0 || turned->steps[i] != 0))
            candidates[count] = with_step(*base, turned, turned->steps[i]);
        else break;
        count += !same_variant(&candidates[count], base);
    }
    return count;
}
