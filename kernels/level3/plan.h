/* Chooses how to run a product. */
#pragma once
#include "multiply.h"

/* The direction in which vectors lie. */
typedef enum { DOWN_COLUMNS, ACROSS_ROWS, ALONG_DEPTH } direction;

typedef struct {
    direction way;
    double cost; /* in hundredths of a vector multiply-add */
} route;

typedef struct {
    /* These fix the order of summation, so they depend on the whole call's sizes and strides alone. */
    bool dots, split, streams_a, streams_b;
    index_t depth;
    /* These only move data, and each thread chooses its own. */
    index_t tile_rows, tile_columns, block_rows, block_columns;
    bool pack_a, pack_b;
} plan;

/* An operand too large for the caches, and used by few tiles, is best read a few long columns at a time. */
INLINE bool streams(view a, index_t uses) {
    return a.down == 1 && uses <= 4 * MOST_COLUMNS && a.rows > 2 * TALLEST * WIDTH &&
           a.rows * (a.columns + 2 * uses) > tuned.stream_size;
}

INTERNAL route cheapest_route(const product *p) TYPED(cheapest_route);
INTERNAL index_t rows_to_leave_out(const product *p, route whole) TYPED(rows_to_leave_out);
INTERNAL plan make_plan(const product *p, bool dots) TYPED(make_plan);
INTERNAL void choose_blocks(plan *how, const product *piece) TYPED(choose_blocks);
INTERNAL index_t scratch_wanted(const plan *how) TYPED(scratch_wanted); /* in bytes */
INTERNAL void fit_to_scratch(plan *how, index_t bytes) TYPED(fit_to_scratch);

/* Carries out the plan on one thread. Needs c.down = 1. */
INTERNAL void multiply_blocks(const product *piece, const plan *how) TYPED(multiply_blocks);
