/* Chooses how to run a product. */
#pragma once
#include "multiply.h"

/* The direction in which vectors lie. */
typedef enum { DOWN_COLUMNS, ACROSS_ROWS, ALONG_DEPTH } direction;

typedef struct {
    /* These two fix the order of summation, so they depend on sizes and strides alone. */
    bool dots;
    index_t depth;
    /* These only move data. */
    index_t tile_rows, tile_columns, block_rows, block_columns;
    bool pack_a, pack_b;
} plan;

#define cheapest_direction TYPED(cheapest_direction)
#define make_plan TYPED(make_plan)
#define scratch_wanted TYPED(scratch_wanted)
#define fit_to_scratch TYPED(fit_to_scratch)

INTERNAL direction cheapest_direction(const product *p);
INTERNAL plan make_plan(const product *p, bool dots);
INTERNAL index_t scratch_wanted(const plan *how); /* in bytes */
INTERNAL void fit_to_scratch(plan *how, index_t bytes);
