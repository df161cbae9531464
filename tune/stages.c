#include "stages.h"

#include <math.h>

/* Most valuable first. Only the first two compile anything. */
const stage stages[] = {
    {"tile", 0.05, {{TILE_SHAPES, SET_tile_vectors, LARGE, {0}}, {TILE_SHAPES, SET_strided_vectors, SMALL, {0}}}},
    {"unroll and prefetch",
     0.08,
     {{VALUES, SET_prefetch, LARGE, {0, 8, 24}}, {VALUES, SET_unroll, LARGE, {1, 2, 4, 8}}}},
    {"blocks",
     0.11,
     {{MODEL_BLOCKS, SET_block_depth, LARGE, {0}},
      {MULTIPLES, SET_block_rows, LARGE, {0.5, 0.75, 1.5}},
      {MULTIPLES, SET_block_depth, LARGE, {0.67, 1.5}},
      {MULTIPLES, SET_block_columns, LARGE, {0.25}},
      {MULTIPLES, SET_stream_depth, STREAMED, {0.5, 2}},
      {MULTIPLES, SET_stream_size, STREAMED, {0.25, 4}}}},
    {"packing limits",
     0.08,
     {{MULTIPLES, SET_pack_split_a, MIDDLE, {0.4, 2}},
      {MULTIPLES, SET_pack_a, MIDDLE, {0.4, 2}},
      {MULTIPLES, SET_pack_colliding_a, MIDDLE, {0.4, 3}},
      {VALUES, SET_pack_strided_b, LARGE, {200, LARGEST_pack_strided_b}},
      {MULTIPLES, SET_pack_colliding_b, MIDDLE, {0.4, 3}},
      {VALUES, SET_pack_b, LARGE, {500, LARGEST_pack_b}}}},
    {"thin products",
     0.04,
     {{MULTIPLES, SET_transpose_cost, SKINNY, {0.5, 2}},
      {MULTIPLES, SET_dot_step_cost, SKINNY, {0.8, 1.4}},
      {MULTIPLES, SET_dot_end_cost, SKINNY, {0.5, 2}},
      {MULTIPLES, SET_dot_depth, SKINNY, {0.25}}}},
    {"panel widths",
     0.02,
     {{MULTIPLES, SET_solve_leaf, SOLVES, {0.5, 2}}, {MULTIPLES, SET_thin_solve_leaf, THIN_SOLVES, {0.5, 2}}}},
    {"factorisations",
     0.08,
     {{MULTIPLES, SET_lu_leaf, SMALL_FACTORS, {0.5, 1.5}},
      {MULTIPLES, SET_lu_panels, FACTORS, {0.7, 1.5}},
      {MULTIPLES, SET_cholesky_panels, FACTORS, {0.7, 1.5}},
      {MULTIPLES, SET_widest_panel, FACTORS, {0.5}},
      {MULTIPLES, SET_lu_recursion, FACTORS, {0.5, 1.5}},
      {MULTIPLES, SET_cholesky_leaf, FACTORS, {0.5}}}},
    {"k-means",
     0.015,
     {{VALUES, SET_distance_vectors, CLUSTERS, {1, 2, 3}}, {MULTIPLES, SET_bounded_work, CLUSTERS, {0.4, 2.5}}}},
    {"thread thresholds",
     0.06,
     {{MULTIPLES, SET_thread_work, THREADED_PRODUCTS, {0.5, 2, 8}},
      {MULTIPLES, SET_thread_traffic, THREADED_VECTORS, {0.5, 2, 8}},
      {MULTIPLES, SET_thread_factor_work, THREADED_FACTORS, {0.4, 4}}}},
};
const int stage_count = sizeof stages / sizeof *stages;

static variant with_shape(variant base, setting which, const index_t shape[2]) {
    base = with_setting(base, which, shape[0]);
    return which == SET_tile_vectors ? with_setting(base, SET_tile_columns, shape[1]) : base;
}

static variant with_blocks_of(variant base, const variant *seed) {
    const setting blocks[] = {SET_block_depth, SET_block_rows, SET_block_columns, SET_stream_size};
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
            candidates[count] = with_shape(*base, turned->which, proposed->shapes[i]);
        else if (turned->kind == MODEL_BLOCKS && i == 0) candidates[count] = with_blocks_of(*base, &proposed->seed);
        else if (turned->kind >= VALUES && i < MOST_STEPS && (i == 0 || turned->steps[i] != 0))
            candidates[count] = with_step(*base, turned, turned->steps[i]);
        else break;
        count += !same_variant(&candidates[count], base);
    }
    return count;
}
